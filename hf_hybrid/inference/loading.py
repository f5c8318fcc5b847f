"""Load any supported model by its directory, Hub id or bundled name."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..errors import InputError, require_libraries
from ..model.input_settings import METHOD_OFF
from ..ngram.classifier import NgramClassifier
from ..pretrained import PRETRAINED_NAMES, resolve_model_path
from .base import EncoderClassifier
from .model_formats import ModelFormat, detect_model_format


def load_classifier(
    name_or_path: str | os.PathLike[str], exact: bool = False, *, use_aspect: bool | None = None
) -> EncoderClassifier | NgramClassifier:
    """Load a model for prediction. The classifier can be shared between threads.

    Args:
        name_or_path (`str` or `os.PathLike`): A bundled model's name, a Hub id, or the directory of a hybrid or
            standard checkpoint, a PEFT adapter, an ONNX export or an n-gram model.
        exact (`bool`, *optional*, defaults to `False`): Whether to disable the approximations that speed up
            prediction: the reduced precision of a large call, and the early exits of an int8 export.
        use_aspect (`bool`, *optional*): Whether to pass each example's aspect to the model as a second text. By
            default it is passed if the config records training on aspects. Set it for a standard model that was
            trained on pairs of a text and an aspect.

    Returns:
        A classifier with `labels`, `predict`, `probabilities`, `count_too_long` and `uses_aspect`.

    Raises:
        InputError: If the model cannot be loaded, is not a trained single-label classifier, or does not support
            `use_aspect`.

    Example:

    ```python
    load_classifier("sentiment-small").predict(["not bad at all"])  # [{"label": "positive", "score": 0.93}]
    ```
    """
    match detect_model_format(name_or_path):
        case ModelFormat.NGRAM if use_aspect:
            raise InputError("an n-gram model reads whole texts, so it cannot classify an aspect")
        case ModelFormat.NGRAM:
            return NgramClassifier.load(name_or_path)
        case ModelFormat.ONNX:
            require_libraries("onnxruntime")
            from .onnx_classifier import OnnxClassifier

            try:
                return OnnxClassifier(name_or_path, exact, use_aspect)
            except Exception as error:  # onnxruntime and tokenizers raise direct subclasses of Exception
                raise _build_load_error(name_or_path, error) from error
        case _:
            model, tokenizer = load_transformer(name_or_path)
            from .fast_classifier import FastClassifier
            from .transformer import TransformerClassifier

            return (TransformerClassifier if exact else FastClassifier)(model, tokenizer, use_aspect=use_aspect)


def load_as_hybrid(name_or_path: str | os.PathLike[str]) -> Any:
    """Load a trained classifier as a `BertForHybridRobustClassification`.

    A standard classifier gets `METHOD_OFF`, so its predictions do not change.

    Raises:
        InputError: If `load_transformer` fails, or the architecture is not a supported backbone.
    """
    model, _ = load_transformer(name_or_path)
    from ..model.registration import BertForHybridRobustClassification

    if isinstance(model, BertForHybridRobustClassification):
        return model
    settings = {name: getattr(model.config, name, False) for name in ("needs_aspect", "accepts_aspect")}
    with translate_load_errors(name_or_path):
        return BertForHybridRobustClassification.from_pretrained(
            name_or_path, dtype="float32", preprocessing_version=1, **METHOD_OFF, **settings
        )


def load_transformer(name_or_path: str | os.PathLike[str]) -> tuple[Any, Any]:
    """Load a trained classifier in evaluation mode, in fp32 on the best device.

    Returns:
        The model and its tokenizer.

    Raises:
        InputError: If the model cannot be loaded, has no tokenizer, or is not a trained single-label classifier.
    """
    if (model_format := detect_model_format(name_or_path)) != ModelFormat.TRANSFORMERS:
        raise InputError(f"{name_or_path} is an {model_format} model, but a transformer checkpoint is required")
    _check_local_directory(name_or_path)
    import torch
    from transformers import AutoModelForSequenceClassification

    from ..model.checkpoint import load_tokenizer, read_adapter
    from ..model.registration import BertForHybridRobustClassification
    from .hardware import get_best_device

    with translate_load_errors(name_or_path):
        path = resolve_model_path(name_or_path)
        base_path, hybrid_config = read_adapter(path, {}) or (path, None)
        if hybrid_config:
            model = BertForHybridRobustClassification.from_pretrained(path, dtype=torch.float32)
        else:
            model, loading_info = AutoModelForSequenceClassification.from_pretrained(
                path, output_loading_info=True, trust_remote_code=False, dtype=torch.float32
            )
            if missing_keys := loading_info["missing_keys"]:
                raise ValueError(f"it is not a trained classifier, as it has no {min(missing_keys)}")
        if model.config.num_labels < 2 or model.config.problem_type == "regression":
            raise ValueError("it is a regression model, not a classifier")
        if model.config.problem_type == "multi_label_classification":
            raise ValueError("it assigns several labels to a text, not one")
        config = model.config.get_text_config()
        tokenizer = (
            getattr(model, "tokenizer", None) or load_tokenizer(path, config) or load_tokenizer(base_path, config)
        )
        if tokenizer is None:
            raise ValueError("no tokenizer was saved with it")
    config.return_dict = True  # some standard heads read their backbone's output by attribute
    return model.to(get_best_device()).eval(), tokenizer


@contextmanager
def translate_load_errors(name_or_path: str | os.PathLike[str]) -> Iterator[None]:
    """Silence the loading report of Transformers, and convert a loading error to a one-line `InputError`."""
    _check_local_directory(name_or_path)
    from safetensors import SafetensorError
    from transformers.utils import logging

    verbosity, had_progress_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    if Path(name_or_path).is_dir() or name_or_path in PRETRAINED_NAMES:  # a Hub download keeps its progress bar
        logging.disable_progress_bar()
    try:
        yield
    except (OSError, ValueError, SafetensorError) as error:
        raise _build_load_error(name_or_path, error) from error
    finally:
        logging.set_verbosity(verbosity)
        if had_progress_bars:
            logging.enable_progress_bar()


def _check_local_directory(name_or_path: str | os.PathLike[str]) -> None:
    """Reject a path that cannot be a Hub id before the slow imports and any network request."""
    name = os.fspath(name_or_path)
    if os.path.isfile(name):
        raise InputError(f"cannot load the model {name}: it is a file, but a model is a directory")
    if (name.startswith(".") or os.path.isabs(name) or name.count("/") > 1) and not os.path.isdir(name):
        raise InputError(f"cannot load the model {name}: there is no such directory")


def _build_load_error(name_or_path: str | os.PathLike[str], error: Exception) -> InputError:
    first_line = str(error).strip().partition("\n")[0]
    return InputError(f"cannot load the model {name_or_path}: {first_line}")
