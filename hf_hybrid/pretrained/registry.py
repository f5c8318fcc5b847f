"""Turn the name of a bundled model into a checkpoint directory in the user's cache."""

import os
from hashlib import sha256
from pathlib import Path

from ..errors import InputError
from ..model.atomic_write import atomic_path

PRETRAINED_NAMES = ("sentiment-small", "sentiment-base")
WEIGHTS_DIRECTORY = Path(__file__).with_name("weights")


def get_pretrained_path(name: str) -> str:
    """Return the checkpoint directory of a bundled model.

    The first call downloads the model's backbone and builds the checkpoint under `HF_ASSETS_CACHE`. Later calls need
    no network.

    Args:
        name (`str`): One of `PRETRAINED_NAMES`, such as `"sentiment-small"`.

    Returns:
        `str`: A directory that `AutoModel`, `pipeline` and `from_pretrained` accept.

    Raises:
        InputError: If no bundled model has this `name`.

    Example:
        >>> from transformers import pipeline
        >>> classify = pipeline("text-classification", get_pretrained_path("sentiment-base"))
    """
    from filelock import FileLock
    from huggingface_hub import cached_assets_path

    if name not in PRETRAINED_NAMES:
        raise InputError(f"name must be one of {', '.join(PRETRAINED_NAMES)}, not {name!r}")
    delta_path, card_path = WEIGHTS_DIRECTORY / f"{name}.safetensors", WEIGHTS_DIRECTORY / f"{name}.md"
    # A checkpoint contains a copy of the model's code, so a change to that code also needs a new directory.
    inputs = [delta_path, card_path, *sorted(Path(__file__).parents[1].glob("model/*.py"))]
    digest = sha256(b"".join(path.read_bytes() for path in inputs)).hexdigest()[:12]
    directory = cached_assets_path("hf_hybrid", "pretrained", digest) / name
    if not directory.exists():
        with FileLock(directory.with_suffix(".lock")):
            if not directory.exists():
                _build_checkpoint(delta_path, card_path, directory)
    return str(directory)


def resolve_model_path(name_or_path: str | os.PathLike[str]) -> str:
    """Return the directory of a bundled model's name, and any other name or path unchanged.

    As in Transformers, an existing local directory takes precedence over a name.
    """
    if name_or_path in PRETRAINED_NAMES and not Path(name_or_path).is_dir():
        return get_pretrained_path(str(name_or_path))
    return os.fspath(name_or_path)


def _build_checkpoint(delta_path: Path, card_path: Path, directory: Path) -> None:
    from .delta import load_model_from_delta

    model = load_model_from_delta(delta_path)
    with atomic_path(directory) as staging_directory:
        model.save_pretrained(staging_directory)
        (staging_directory / "README.md").write_bytes(card_path.read_bytes())
