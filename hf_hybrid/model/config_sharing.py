"""A base class for the submodules that read the model's config after construction."""

from copy import deepcopy
from typing import Any, Self

from torch import nn

from .configuration_hybrid import HybridNoiseConfig


class ConfigSharingModule(nn.Module):
    """A module whose deep copy keeps the same config, unless the config is part of what is copied.

    PEFT trains and saves a deep copy of the module, which must see later changes to the model's config.
    """

    def __init__(self, config: HybridNoiseConfig) -> None:
        super().__init__()
        self.config = config

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        memo.setdefault(id(self.config), self.config)
        duplicate = memo[id(self)] = object.__new__(type(self))
        duplicate.__setstate__(deepcopy(self.__getstate__(), memo))
        return duplicate
