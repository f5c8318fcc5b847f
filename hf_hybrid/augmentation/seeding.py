"""A random number generator that is cheap enough to seed for every row."""

from random import Random
from typing import Any, Self
from zlib import crc32

MASK = 2**64 - 1
MULTIPLIER = 6364136223846793005  # Knuth's multiplier for a 64-bit linear congruential generator.


class RowRandom(Random):
    """A `Random` with 64 bits of state. Seeding the Mersenne Twister costs more than applying most rules."""

    __slots__ = ("state",)

    def __init__(self, state: int = 0) -> None:
        self.state, self.gauss_next = state, None

    @classmethod
    def from_key(cls, *parts: object) -> Self:
        """Seed a generator from the string forms of `parts`, identically in every process."""
        return cls(crc32(" ".join(map(str, parts)).encode("utf-8", "surrogatepass")))

    def seed(self, a: Any = None, version: int = 2) -> None:
        self.state, self.gauss_next = Random(a).getrandbits(64), None

    def random(self) -> float:
        self.state = state = (self.state * MULTIPLIER + 1) & MASK
        return (state >> 11) * 2**-53

    def getrandbits(self, k: int, /) -> int:
        if k > 32:  # Only the high bits of the state are uniform.
            return int.from_bytes(bytes(self.getrandbits(8) for _ in range(k // 8 + 1))) >> (8 - k % 8)
        self.state = state = (self.state * MULTIPLIER + 1) & MASK
        return state >> (64 - k)

    def getstate(self) -> tuple[Any, ...]:
        return self.state, self.gauss_next

    def setstate(self, state: tuple[Any, ...]) -> None:
        self.state, self.gauss_next = state
