"""Remembering something for one pass of the event loop."""

import asyncio
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")


class ForThisPass(dict[K, V]):
    """An entry is seen only by tasks that were already ready to run when it was kept."""

    def keep(self, key: K, value: V) -> None:
        if not self:
            asyncio.get_running_loop().call_soon(self.clear)
        self[key] = value
