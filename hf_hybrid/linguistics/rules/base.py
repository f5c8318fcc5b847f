"""The example type, and the interface that every rule implements."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from random import Random
from typing import Any, ClassVar, NamedTuple, SupportsIndex, cast


class Example(NamedTuple):
    """A text with its sentiment polarity and optional aspect.

    Args:
        text (`str`): The text.
        polarity (`int`, *optional*, defaults to 0): 1 for positive, -1 for negative, and 0 for neutral, mixed or
            unknown. With an `aspect`, it is the sentiment toward that aspect.
        aspect (`str`, *optional*): The target of aspect-based sentiment.
        aspect_start (`int`, *optional*): Character offset of the intended occurrence of `aspect` in `text`.
    """

    text: str
    polarity: int = 0
    aspect: str | None = None
    aspect_start: int | None = None


class Rule(ABC):
    """Base class of rules. A rule edits an example and leaves the rest of its text unchanged.

    Attributes:
        name (`str`): The `phenomenon` of the rule's variants.
        changes_label (`bool`): Whether the rule reads or sets the polarity. Such a rule receives only positive and
            negative examples.

    Example:

    ```python
    class Uppercase(Rule):
        name = "uppercase"

        def rewrite(self, example, rng):
            return example._replace(text=example.text.upper())
    ```
    """

    name: ClassVar[str]
    changes_label: ClassVar[bool] = False
    _source_digest: ClassVar[str] = ""

    @abstractmethod
    def rewrite(self, example: Example, rng: Random) -> Example | None:
        """Edit an example.

        Args:
            example (`Example`): The example to edit.
            rng (`random.Random`): The only source of randomness that the rule may use.

        Returns:
            `Example` with the edited text and its true polarity, or `None` if there is no sound edit.
        """

    def rewrite_graded(self, example: Example, rng: Random) -> Example | None:
        """Edit an example whose label is a grade, such as a star rating, without changing its intensity.

        The arguments and the result are those of `rewrite`, which is the default. A variant with another polarity is
        discarded, because its grade is unknown.
        """
        return self.rewrite(example, rng)

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        # Read at import, so that the digest describes the code that runs even if the file is edited later.
        path = Path(getattr(sys.modules.get(cls.__module__), "__file__", None) or "")
        source = path.read_bytes() if path.is_file() else b""
        cls._source_digest = sha256(cls._source_digest.encode() + source).hexdigest()

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        # `Dataset.map` hashes the pickle of `fn_kwargs`, which identifies an imported class by name only.
        constructor, arguments, *state = cast(tuple[Any, ...], super().__reduce_ex__(protocol))
        return _construct_rule, (constructor, arguments, self._source_digest), *state


def _construct_rule(constructor: Callable[..., Rule], arguments: tuple[Any, ...], _source_digest: str) -> Rule:
    return constructor(*arguments)
