"""A lock that is granted in the order in which it was asked for."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

from awen_api.storage.engines import WAIT_SECONDS, Unavailable


class FairLock:
    """With `threading.Lock` or a pool, a thread that has just let go usually wins again."""

    def __init__(self) -> None:
        self._turns: deque[Lock] = deque()
        self._guard = Lock()

    def __len__(self) -> int:
        """How many threads hold it or wait for it."""
        return len(self._turns)

    @contextmanager
    def hold(self, timeout: float = WAIT_SECONDS) -> Iterator[None]:
        turn = Lock()
        with self._guard:
            if self._turns:
                turn.acquire()  # Whoever is just ahead releases it.
            self._turns.append(turn)
        try:
            if not turn.acquire(timeout=timeout):
                raise Unavailable("too many writes are waiting")
            yield
        finally:
            with self._guard:
                was_first = self._turns[0] is turn
                self._turns.remove(turn)
                if was_first and self._turns:
                    self._turns[0].release()
