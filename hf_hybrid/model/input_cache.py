"""A thread-safe cache of token tables with a memory limit."""

from collections import OrderedDict
from collections.abc import Hashable
from threading import Lock

import numpy as np

MAX_BYTES = 64 << 20
ENTRY_OVERHEAD_BYTES = 512  # the key, the array object and the dictionary entry


class TableCache:
    """Evicts the least recently used table once the total size exceeds `max_bytes`. A copy starts empty."""

    def __init__(self, max_bytes: int = MAX_BYTES) -> None:
        self.max_bytes = max_bytes
        self.byte_count = 0
        self._tables: OrderedDict[Hashable, np.ndarray] = OrderedDict()
        self._lock = Lock()

    def __reduce__(self) -> tuple[type, tuple[int]]:
        return type(self), (self.max_bytes,)

    def get(self, key: Hashable) -> np.ndarray | None:
        """Return the table stored under `key`, or `None`."""
        with self._lock:
            if (table := self._tables.get(key)) is not None:
                self._tables.move_to_end(key)
            return table

    def put(self, key: Hashable, table: np.ndarray) -> None:
        """Store `table` under `key`. It becomes read-only, because callers share it."""
        table.flags.writeable = False
        with self._lock:
            if self._tables.setdefault(key, table) is table:
                self.byte_count += table.nbytes + ENTRY_OVERHEAD_BYTES
            while self.byte_count > self.max_bytes:
                self.byte_count -= self._tables.popitem(last=False)[1].nbytes + ENTRY_OVERHEAD_BYTES
