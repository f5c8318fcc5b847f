"""Explain one prediction: each word's affect and effect, and the effect of each component of the method."""

from itertools import compress
from os import PathLike
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..data.records import format_cell_text
from ..errors import InputError
from ..linguistics.rules import Example
from ..model.aspects import CLOSE_DELIMITER, OPEN_DELIMITER
from ..model.input_tables import ID, TARGET, WORD
from ..model.method_noise import RULES, get_rule_mask
from .ablations import ablate_repairs, ablate_rules_and_bias, ablate_words
from .subject import Subject

MAX_WORD_PAIRS = 5  # listed for each component of H


class Prediction(NamedTuple):
    """The model's output on the complete text."""

    labels: list[str]
    logits: Tensor

    @property
    def label_id(self) -> int:
        """The predicted class."""
        return int(self.logits.argmax())

    def compute_log_odds(self, logits: Tensor) -> float:
        """Return the log-odds of the predicted class under `logits`."""
        is_other_class = torch.arange(len(logits)) != self.label_id
        return float(logits[self.label_id] - logits[is_other_class].logsumexp(0))

    def describe_ablation(self, ablated_logits: Tensor) -> dict[str, Any]:
        """Compare with the logits after an ablation. The effect is positive if the ablated part supports the label."""
        return {
            "effect": self.compute_log_odds(self.logits) - self.compute_log_odds(ablated_logits),
            "score_without": float(ablated_logits.softmax(0)[self.label_id]),
            "prediction_without": self.labels[int(ablated_logits.argmax())],
        }


def explain(model: str | PathLike[str] | Subject, text: str, aspect: str | None = None) -> dict[str, Any]:
    """Explain a prediction by removing each word and each component of the method, and predicting again.

    Args:
        model (`str`, `os.PathLike` or `Subject`): A directory, a Hub id, a bundled model's name or a loaded model.
        text (`str`): The text to classify.
        aspect (`str`, *optional*): The target of the sentiment, for a model that reads aspects.

    Returns:
        `dict`: The content of `explanation.json`: `prediction`, `score` and `scores`; `words` (affect, rule and
        effect); `repairs`; `parts` (the effects of repair, R and H); `alignment` (H between words); `ties` (its
        strongest word pairs); and `notes`.

    Raises:
        InputError: If `text` has no words, the model cannot be inspected, or `aspect` is missing or unsupported.

    Example:

    ```python
    explanation = explain("my-model", "Not bad at all.")
    effects = {word["word"]: word["effect"] for word in explanation["words"]}
    ```
    """
    example = Example(format_cell_text(text).strip(), aspect=format_cell_text(aspect).strip() or None)
    if not example.text:
        raise InputError(f"text is empty: {text!r}")
    subject = model if isinstance(model, Subject) else Subject(model)
    with torch.inference_mode():
        return _explain_example(subject, example)


def _explain_example(subject: Subject, example: Example) -> dict[str, Any]:
    [row] = subject.tokenize_examples([example])
    table, _, repairs = subject.preprocess_row(row)
    word_positions = _find_word_positions(subject, table)
    if not word_positions or (example.aspect and not subject.preprocessor.is_pair(row[0])):
        raise InputError("the model's tokenizer finds no word in the text, or none in the aspect")
    prediction = Prediction(subject.labels, subject.compute_logits([row])[0])
    scores = prediction.logits.softmax(0).tolist()
    ablations = [*ablate_repairs(subject, row, repairs), *ablate_rules_and_bias(subject, subject.pack_rows([row]))]
    # A word's tokens share their row and column of H, so the first token represents the word.
    first_positions = [int(positions[0]) for positions in word_positions]
    bias_components = {
        name: component[0, first_positions][:, first_positions].cpu().numpy()
        for name, component in subject.compute_bias_components(subject.model.pack_token_tables([table])).items()
    }
    return {
        "model": subject.name,
        "text": example.text,
        "aspect": example.aspect,
        "prediction": subject.labels[prediction.label_id],
        "score": max(scores),
        "scores": dict(zip(subject.labels, scores, strict=True)),
        "words": _describe_words(subject, table, word_positions, prediction),
        "repairs": [dict(zip(("typed", "read", "kind"), repair, strict=True)) for repair in repairs],
        "parts": [
            {"part": component, "name": name, **prediction.describe_ablation(logits)}
            for component, name, logits in ablations
        ],
        "alignment": np.sum(list(bias_components.values()), 0, float).round(3).tolist(),
        "ties": {
            name: _find_strongest_pairs(component)
            for name, component in bias_components.items()
            if name != "affect" and component.any()
        },
        "notes": subject.list_notes([example]),
    }


def _find_word_positions(subject: Subject, table: np.ndarray) -> list[np.ndarray]:
    """Return the token positions of each word of the text, excluding the aspect's delimiters."""
    word_numbers = table[: subject.find_aspect_start(table[:, ID].tolist()), WORD]
    word_positions = [np.flatnonzero(word_numbers == number) for number in np.unique(word_numbers[word_numbers > 0])]
    aspect_indices = [index for index, positions in enumerate(word_positions) if table[positions[0], TARGET]]
    if not aspect_indices:
        return word_positions
    delimiters = {aspect_indices[0] - 1: OPEN_DELIMITER, aspect_indices[-1] + 1: CLOSE_DELIMITER}
    return [
        positions
        for index, positions in enumerate(word_positions)
        if _decode_word(subject, table[positions]) != delimiters.get(index)
    ]


def _decode_word(subject: Subject, word_table: np.ndarray) -> str:
    return "".join(subject.model.tokenizer.decode(word_table[:, ID].tolist()).split())


def _describe_words(
    subject: Subject, table: np.ndarray, word_positions: list[np.ndarray], prediction: Prediction
) -> list[dict[str, Any]]:
    tokens = subject.model.pack_token_tables([table])
    affect = subject.noise.compute_word_affect(tokens)
    importance, rule_mask = subject.noise.compute_importance(affect, tokens)[0], get_rule_mask(tokens)[0]
    return [
        {
            "word": _decode_word(subject, table[positions]),
            **dict(zip(("valence", "arousal", "dominance"), affect[0, positions[0]].tolist(), strict=True)),
            "importance": float(importance[positions[0]]),
            "rule": next(compress(RULES, rule_mask[positions[0]]), None),
            **prediction.describe_ablation(logits),
        }
        for positions, logits in zip(word_positions, ablate_words(subject, table, word_positions), strict=True)
    ]


def _find_strongest_pairs(component: np.ndarray) -> list[dict[str, Any]]:
    """Return the largest entries of a word-by-word matrix. A symmetric pair is listed once."""
    weights = np.where(np.tri(len(component), dtype=bool) & np.isclose(component, component.T), 0, component)
    flat_indices = np.argsort(-weights, None, kind="stable")[:MAX_WORD_PAIRS]
    pairs = (divmod(int(index), len(component)) for index in flat_indices)
    return [
        {"from": query, "to": key, "weight": float(weights[query, key])} for query, key in pairs if weights[query, key]
    ]
