"""The model card, and the licence notice for the code and data that a checkpoint contains."""

from pathlib import Path

from huggingface_hub import ModelCard

from .configuration_hybrid import TRANSFORMERS_REQUIREMENT
from .output_ownership import CARD_FILE, CARD_SECTION

NOTICE_FILE = "hf_hybrid_NOTICE.txt"
METADATA = {"library_name": "transformers", "pipeline_tag": "text-classification"}
TAG = "hf_hybrid"
SECTION_TEMPLATE = f"""<!-- hf_hybrid -->
## Robustness

A sentiment classifier trained with hf_hybrid. To run it without that package, install `{TRANSFORMERS_REQUIREMENT}`,
`torch` and `rapidfuzz`, and pass `trust_remote_code=True` to `pipeline` or `AutoModel.from_pretrained`.

{{table}}

## Licences

The Python files are under Apache-2.0. The word counts and affect scores derive from symspellpy and VADER, both under
the MIT licence: see `{NOTICE_FILE}`. The weights are subject to the licences of the backbone and the training data.
<!-- /hf_hybrid -->"""
NOTICE = """The Python files in this directory are part of hf_hybrid, and are licensed under the Apache License,
Version 2.0: https://www.apache.org/licenses/LICENSE-2.0

word_counts.json.gz derives from the frequency dictionaries of symspellpy.
Copyright (c) 2025 mmb L (Python port), Copyright (c) 2021 Wolf Garbe (SymSpell)

The default affect scores (the tensor pre_classifier.affect) derive from the lexicon of VADER.
Copyright (c) 2016 C.J. Hutto

Both are used under the MIT License:

Permission is hereby granted, free of charge, to any person obtaining a copy of this software and associated
documentation files (the "Software"), to deal in the Software without restriction, including without limitation the
rights to use, copy, modify, merge, publish, distribute, sublicense, and/or sell copies of the Software, and to permit
persons to whom the Software is furnished to do so, subject to the following conditions:

The above copyright notice and this permission notice shall be included in all copies or substantial portions of the
Software.

THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR IMPLIED, INCLUDING BUT NOT LIMITED TO THE
WARRANTIES OF MERCHANTABILITY, FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT. IN NO EVENT SHALL THE AUTHORS OR
COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR
OTHERWISE, ARISING FROM, OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE SOFTWARE.
"""


def write_model_card(directory: str | Path, robustness_table: str | None) -> None:
    """Add or replace the generated section of `directory`'s README.md, and fill in missing metadata.

    Args:
        directory (`str` or `Path`): An existing directory. The rest of an existing card is kept.
        robustness_table (`str`, *optional*): A Markdown table of error rates.
    """
    path = Path(directory, CARD_FILE)
    card = ModelCard(CARD_SECTION.sub(b"", path.read_bytes()).decode() if path.exists() else "---\n{}\n---\n")
    for name, value in METADATA.items():
        card.data[name] = card.data.get(name) or value
    card.data["tags"] = list(dict.fromkeys([*(card.data.get("tags") or ()), TAG]))
    section = SECTION_TEMPLATE.format(table=robustness_table or "These weights have not been evaluated by phenomenon.")
    path.write_text(f"{card.content.rstrip()}\n\n{section}\n", encoding="utf-8")
