"""A lock that is granted in the order in which it was asked for."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Lock

from awen_api.storage.engines import WAIT_SECONDS, Unavailable


class FairLock:
    """With `threading.Lock` or a pool, a thread that has just let go usually wins again."""

    def __init__(self) -> None:
        self._turns = deque[Event]()
        self._guard = Lock()

    def __len__(self) -> int:
        """How many threads hold it or wait for it."""
        return len(self._turns)

    @contextmanager
    def hold(self, timeout: float = WAIT_SECONDS) -> Iterator[None]:
        turn = Event()
        with self._guard:
            self._turns.append(turn)
            self._turns[0].set()
        try:
            if not turn.wait(timeout):
                raise Unavailable("too many writes are waiting")
            yield
        finally:
            with self._guard:
                self._turns.remove(turn)
                if self._turns:
                    self._turns[0].set()
