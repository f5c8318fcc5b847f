"""Replace training rows by their variants on the fly, preserving the class balance in expectation."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self
from zlib import crc32

from ..errors import InputError
from ..linguistics.labels import LabelScheme
from ..linguistics.registry import Transform
from ..linguistics.rules import Example, Rule
from .seeding import RowRandom
from .variants import make_variants

CALIBRATION_SIZE = 3000


@dataclass(frozen=True)
class ReplacementPolicy:
    """The settings of `replace_row`. Build one with `ReplacementPolicy.fit`.

    Args:
        probabilities (`Sequence[tuple[Rule | SentenceGenerator, float]]`): The probability of applying each transform.
        scheme (`LabelScheme`): The meaning of the label ids.
        seed (`int`, *optional*, defaults to 0): The random seed.
        flip_acceptance (`Mapping[int, float]`, *optional*): For a label id, the probability of accepting a variant
            with the opposite label. Defaults to 1.

    Raises:
        InputError: If a probability is negative, or their sum exceeds 1.
    """

    probabilities: Sequence[tuple[Transform, float]]
    scheme: LabelScheme
    seed: int = 0
    flip_acceptance: Mapping[int, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        values = [probability for _, probability in self.probabilities]
        if not (all(value >= 0 for value in values) and sum(values) <= 1 + 1e-9):
            named = {transform.name: probability for transform, probability in self.probabilities}
            raise InputError(f"rule probabilities must be non-negative and sum to at most 1, got {named}")

    @classmethod
    def fit(
        cls,
        probabilities: Sequence[tuple[Transform, float]],
        scheme: LabelScheme,
        examples: Sequence[Example],
        label_ids: Sequence[int | None],
        seed: int = 0,
    ) -> Self:
        """Build a policy under which as many rows flip from positive to negative as from negative to positive.

        Args:
            probabilities (`Sequence[tuple[Rule | SentenceGenerator, float]]`): As for the class.
            scheme (`LabelScheme`): The meaning of the label ids.
            examples (`Sequence[Example]`): The training examples or a sample of them. At most `CALIBRATION_SIZE`
                are used to estimate the flip rates.
            label_ids (`Sequence[int | None]`): The label id of each example.
            seed (`int`, *optional*, defaults to 0): The random seed.

        Returns:
            `ReplacementPolicy`.
        """
        rows = list(zip(examples, label_ids, strict=True))
        indices = RowRandom.from_key(seed).sample(range(len(rows)), min(len(rows), CALIBRATION_SIZE))
        flipping_rules = [pair for pair in probabilities if isinstance(pair[0], Rule) and pair[0].changes_label]
        flip_mass: dict[int, float] = defaultdict(float)
        for index in indices:
            example, label_id = rows[index]
            if label_id is not None and scheme.get_opposite_id(label_id) is not None:
                for rule, probability in flipping_rules:
                    variants = make_variants(example, label_id, [rule], scheme, seed + index)
                    flip_mass[label_id] += probability * any(variant.label != label_id for variant in variants)
        balanced_mass = min(flip_mass.values()) if len(flip_mass) == 2 else 0
        acceptance = {label_id: balanced_mass / mass for label_id, mass in flip_mass.items() if mass}
        return cls(tuple(probabilities), scheme, seed, acceptance)


def replace_row(
    example: Example, label_id: int | None, policy: ReplacementPolicy, epoch: int = 0
) -> tuple[Example, int | None]:
    """Replace a training row by the output of at most one rule or generator.

    A generator keeps the label, so a neutral row is replaced only by a neutral sentence, and a mixed, graded or topic
    row never is.

    Args:
        example (`Example`): The row's example.
        label_id (`int`, *optional*): The row's label id.
        policy (`ReplacementPolicy`): The transforms and their probabilities.
        epoch (`int`, *optional*, defaults to 0): The result depends only on the epoch, the policy and the row, so a
            resumed run sees the same batches.

    Returns:
        `tuple[Example, int | None]`: The example and label id to train on, which may be the originals.
    """
    seed = crc32(f"{policy.seed} {epoch} {example.aspect!r}".encode())
    rng = RowRandom.from_key(seed, example.text)
    remaining = rng.random()
    for transform, probability in policy.probabilities:
        remaining -= probability
        if remaining < 0:
            for variant in make_variants(example, label_id, [transform], policy.scheme, seed):
                is_flip = label_id is not None and variant.label != label_id
                if not is_flip or rng.random() < policy.flip_acceptance.get(label_id or 0, 1):
                    return variant.example, variant.label
            break
    return example, label_id
