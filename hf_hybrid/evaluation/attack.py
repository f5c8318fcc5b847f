"""Search for the fewest label-keeping word edits that change a prediction, using only a model's probabilities."""

import math
from collections.abc import Callable, Generator, Iterator, Sequence
from itertools import combinations, islice
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from tqdm.auto import tqdm

from ..augmentation.word_edits import find_editable_words, list_word_edits, replace_words
from ..linguistics.lexicon import get_word_valence
from ..linguistics.rules.base import Example
from ..linguistics.rules.typos import Typos
from .audited_model import normalize_probabilities
from .error_rates import Proportion

MAX_EDITS = 3
MAX_CANDIDATE_WORDS = 12  # per text, which bounds the queries on a long one
FIRST_BATCH_WORDS = 4  # tried first, because one of them is often enough
TRIALS_BY_RANK = (3, 2, 1, 1)  # replacements tried at each step, for the most important words in order
NO_EFFECT_RETRIES = 2  # further batches for the words whose edits changed nothing
REFINEMENT_TRIALS = 3  # per edited word, once all edits are used
MAX_REFINEMENT_PASSES = 3
PROMISING_MARGIN = 0.7  # refinement continues below this fraction of the original log odds

Span = tuple[int, int]
Edits = frozenset[tuple[int, int, str]]  # (start, end, replacement) of each edited word
Search = Generator[list[Edits]]


class AttackResult(NamedTuple):
    """The outcome of the attack on one example.

    Attributes:
        adversarial (`Example` or `None`): The edited example, or `None` if the prediction never changed.
        edit_count (`int`): The number of words that differ, or 0 without success.
        query_count (`int`): The number of edited texts that the model scored.
        original_class (`int`): The class predicted for the unedited example.
        predicted_class (`int`): The class predicted for `adversarial`, or `original_class` without success.
        score (`float`): The probability of `predicted_class`.
    """

    adversarial: Example | None
    edit_count: int
    query_count: int
    original_class: int
    predicted_class: int
    score: float


class _ExampleAttack:
    """The search on one example. `search_edits` yields the edits to score, and `record_scores` stores the result."""

    def __init__(self, example: Example, probabilities: np.ndarray, seed: int) -> None:
        self.example, self.original_class = example, int(probabilities.argmax())
        self.probabilities: dict[Edits, np.ndarray] = {}
        self.margins: dict[Edits, float] = {}
        self.record_scores(frozenset(), probabilities)
        rng = Random(f"{seed} {example.text}".encode(errors="surrogatepass"))
        spans = sorted(find_editable_words(example), key=lambda span: _get_word_prior(example.text[slice(*span)]))
        replacements = ((span, _list_replacements(example.text[slice(*span)], rng)) for span in reversed(spans))
        editable = ((span, iter(words)) for span, words in replacements if words)
        self.untried: dict[Span, Iterator[str]] = dict(islice(editable, MAX_CANDIDATE_WORDS))

    def record_scores(self, edits: Edits, probabilities: np.ndarray) -> None:
        """Store the model's output, and the log odds of the original class against the best other one."""
        self.probabilities[edits] = probabilities
        best_other = np.delete(probabilities, self.original_class).max()
        self.margins[edits] = math.log(probabilities[self.original_class] / best_other)

    def search_edits(self, max_edits: int) -> Search:
        for batch in self._generate_candidates(max_edits):
            if unscored := [edits for edits in dict.fromkeys(batch) if edits not in self.margins]:
                yield unscored
            if (success := self._get_best_success()) is not None:
                subsets = (
                    frozenset(subset)
                    for size in range(1, len(success))
                    for subset in combinations(sorted(success), size)
                )
                if unscored := [edits for edits in subsets if edits not in self.margins]:
                    yield unscored
                return

    def get_result(self) -> AttackResult:
        edits = self._get_best_success() or frozenset()
        adversarial = replace_words(self.example, sorted(edits)) if edits else None
        probabilities = self.probabilities[edits]
        predicted_class, score = int(probabilities.argmax()), float(probabilities.max())
        return AttackResult(adversarial, len(edits), len(self.margins) - 1, self.original_class, predicted_class, score)

    def _get_best_success(self) -> Edits | None:
        successes = [edits for edits, margin in self.margins.items() if margin < 0]
        return min(successes, key=lambda edits: (len(edits), self.margins[edits]), default=None)

    def _generate_candidates(self, max_edits: int) -> Iterator[list[Edits]]:
        """Yield batches of edits. Each batch is chosen after the previous one has been scored."""
        spans = list(self.untried)
        if not spans:
            return
        # A word's importance is the effect of one real edit, so that measuring it is already an attempt.
        for batch_spans in (spans[:FIRST_BATCH_WORDS], spans[FIRST_BATCH_WORDS:]):
            yield [edits for span in batch_spans for edits in self._extend_edits(frozenset(), span, 1)]
        for _ in range(NO_EFFECT_RETRIES):  # a model that repairs spelling undoes most typos
            unaffected = [span for span, best in self._rank_words(frozenset()) if not self._get_log_odds_change(best)]
            yield [
                edits for span in unaffected[:FIRST_BATCH_WORDS] for edits in self._extend_edits(frozenset(), span, 2)
            ]

        accepted: Edits = frozenset()
        for edit_count in range(1, min(max_edits, len(spans)) + 1):
            batch = []
            for (span, best), trial_count in zip(self._rank_words(accepted), TRIALS_BY_RANK, strict=False):
                batch += [accepted | best, *self._extend_edits(accepted, span, trial_count - 1)]
            yield batch
            accepted = self._get_lowest_margin(edit_count)
        for _ in range(MAX_REFINEMENT_PASSES):
            for start, end, _ in sorted(accepted):
                yield self._extend_edits(
                    frozenset(edit for edit in accepted if edit[0] != start), (start, end), REFINEMENT_TRIALS
                )
                accepted = self._get_lowest_margin(len(accepted))
            if self.margins[accepted] > PROMISING_MARGIN * self.margins[frozenset()]:
                return

    def _rank_words(self, excluded: Edits) -> list[tuple[Span, Edits]]:
        """Return each word that is not in `excluded` with its best single edit, most important first."""
        best_by_span: dict[Span, Edits] = {}
        for edits in sorted((edits for edits in self.margins if len(edits) == 1), key=self._get_log_odds_change):
            [(start, end, _)] = edits
            if all(start != edit[0] for edit in excluded):
                best_by_span.setdefault((start, end), edits)
        return list(best_by_span.items())

    def _get_log_odds_change(self, edits: Edits) -> float:
        """Return the change in log odds, rounded so that floating-point noise does not reorder the words."""
        return round(self.margins[edits] - self.margins[frozenset()], 4)

    def _get_lowest_margin(self, edit_count: int) -> Edits:
        return min((edits for edits in self.margins if len(edits) == edit_count), key=self.margins.__getitem__)

    def _extend_edits(self, edits: Edits, span: Span, count: int) -> list[Edits]:
        """Combine `edits` with each of the next `count` untried replacements of the word at `span`."""
        return [edits | {(*span, replacement)} for replacement in islice(self.untried[span], count)]


def _get_word_prior(word: str) -> float:
    """Estimate a word's importance before any query: polar words and long words come first."""
    return abs(get_word_valence(word)) + min(len(word), 10) / 20


def _list_replacements(word: str, rng: Random) -> list[str]:
    """Return the word's edits in random order, with typos and other edits taking turns."""
    edits = list(list_word_edits(word))
    rng.shuffle(edits)
    typos = [edit.replacement for edit in edits if edit.rule_name == Typos.name]
    others = [edit.replacement for edit in edits if edit.rule_name != Typos.name]
    pairs = [replacement for pair in zip(typos, others, strict=False) for replacement in pair]
    return list(dict.fromkeys([*pairs, *typos, *others]))


def attack_examples(
    predict: Callable[[Sequence[Example]], np.ndarray],
    examples: Sequence[Example],
    probabilities: np.ndarray,
    *,
    max_edits: int = MAX_EDITS,
    seed: int = 0,
) -> list[AttackResult]:
    """Search each example for the fewest word edits that change the predicted class.

    The search is greedy. It ranks the words by the effect of one edit on the log odds, adds the best edit of the
    most important words one at a time, and finally drops any edit that is not needed. An edit is a typo or a
    synonym; negators, numbers, addresses and the aspect are never edited. All examples advance in lockstep, so each
    call of `predict` contains one step of every unfinished search.

    Args:
        predict (`Callable`): Returns class probabilities for examples, such as `classifier.probabilities`.
        examples (`Sequence[Example]`): The examples to attack.
        probabilities (`np.ndarray` of shape `(len(examples), class_count)`): The result of `predict(examples)`.
        max_edits (`int`): The maximum number of words to change in one example.
        seed (`int`): Seed of the order in which edits are tried. A result does not depend on the other examples.

    Returns:
        `list[AttackResult]`: One result per example.

    Example:

    ```python
    results = attack_examples(classifier.probabilities, examples, classifier.probabilities(examples))
    print(summarize_attacks(results)["success_rate"])
    ```
    """
    rows = normalize_probabilities(probabilities)
    attacks = [_ExampleAttack(example, row, seed) for example, row in zip(examples, rows, strict=True)]
    searches = {attack: attack.search_edits(max_edits) for attack in attacks}
    with tqdm(desc="Attacking", unit=" queries", leave=False, disable=None) as progress:
        while queries := [(attack, edits) for attack, search in searches.items() for edits in next(search, ())]:
            outputs = predict([replace_words(attack.example, sorted(edits)) for attack, edits in queries])
            for (attack, edits), row in zip(queries, normalize_probabilities(outputs), strict=True):
                attack.record_scores(edits, row)
            progress.update(len(queries))
    return [attack.get_result() for attack in attacks]


def summarize_attacks(results: Sequence[AttackResult], max_edits: int = MAX_EDITS) -> dict[str, Any]:
    """Return the `attack` entry of report.json, without its examples. `mean_edits` is over the successes."""
    edit_counts = [result.edit_count for result in results if result.adversarial is not None]
    successes = Proportion(len(edit_counts), len(results))
    low, high = successes.interval
    return {
        "count": len(results),
        "successes": len(edit_counts),
        "success_rate": successes.rate,
        "low": low,
        "high": high,
        "max_edits": max_edits,
        "successes_by_edits": [edit_counts.count(count) for count in range(1, max_edits + 1)],
        "mean_edits": fmean(edit_counts) if edit_counts else math.nan,
        "mean_queries": fmean(result.query_count for result in results) if results else math.nan,
    }
