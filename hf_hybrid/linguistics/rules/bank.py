"""Read the phrase banks in `banks/`: text files of `[section]` headings, each followed by one entry per line."""

from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from random import Random

from .templates import expand_template

type Bank = Mapping[str, Sequence[str]]


@cache
def read_bank(*names: str) -> Bank:
    """Read and merge the sections of the named files. A repeated heading continues its section."""
    sections: dict[str, list[str]] = {}
    for name in names:
        for line in (files(__package__) / "banks" / f"{name}.txt").read_text(encoding="utf-8").splitlines():
            if line.startswith("["):
                section = sections.setdefault(line.strip("[]"), [])
            elif line and not line.startswith("#"):
                section.append(line)
    return sections


@cache
def read_word_set(name: str, section: str) -> frozenset[str]:
    """Read the space-separated words of one section."""
    return frozenset(" ".join(read_bank(name)[section]).split())


def select_polarity(pair: str, polarity: int) -> str:
    """Return the half of a "positive / negative" entry that has `polarity`."""
    positive, negative = pair.split(" / ")
    return positive if polarity > 0 else negative


class Slots(dict[str, str]):
    """Values of a template's slots. An unset slot is resampled on each use from the bank section of that name."""

    def __init__(self, bank: Bank, rng: Random) -> None:
        self.bank, self.rng = bank, rng

    def __missing__(self, section: str) -> str:
        return self.fill_template(self.rng.choice(self.bank[section]))

    def fill_template(self, template: str) -> str:
        """Expand `template` with these slots."""
        return expand_template(template, self.rng, self)

    def sample_pair(self, section: str, polarity: int) -> str:
        """Sample a "positive / negative" entry of `section` and expand the half that has `polarity`."""
        return self.fill_template(select_polarity(self.rng.choice(self.bank[section]), polarity))
