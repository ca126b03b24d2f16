"""One blocking look-up, in a thread, for all the callers who asked while the last was under way."""

import asyncio
from collections.abc import Callable, Collection, Hashable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextvars import Context
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class Batcher(Generic[K, V]):
    """Every answer comes from a look-up that began after it was asked for, so none is stale.

    Use it only on the event loop.
    """

    def __init__(self, look_up_all: Callable[[Collection[K]], Mapping[K, V]]) -> None:
        self._look_up_all = look_up_all
        self._thread = ThreadPoolExecutor(1)
        self._waiting: list[tuple[K, asyncio.Future[V | None]]] = []
        self._serving: asyncio.Task[None] | None = None

    def look_up(self, key: K) -> asyncio.Future[V | None]:
        answer: asyncio.Future[V | None] = asyncio.get_running_loop().create_future()
        self._waiting.append((key, answer))
        if not self._serving or self._serving.done():
            self._serving = asyncio.create_task(self._serve(), context=Context())
        return answer

    async def _serve(self) -> None:
        loop = asyncio.get_running_loop()
        while self._waiting:
            batch, self._waiting = self._waiting, []
            keys = {key for key, _ in batch}
            try:
                found = await loop.run_in_executor(self._thread, self._look_up_all, keys)
            except Exception as error:
                for _, answer in batch:
                    if not answer.cancelled():
                        answer.set_exception(error)
            else:
                for key, answer in batch:
                    if not answer.cancelled():
                        answer.set_result(found.get(key))
