"""Keeping results: of a function, in a cache that is limited in bytes, and of a property."""

from collections.abc import Callable
from functools import wraps
from threading import Lock
from typing import Any, Generic, TypeVar, cast

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

_BYTES_AN_ENTRY = 160  # The tuple of arguments, and its place in a dictionary.


def sized_cache(limit: int, size: Callable[..., int]) -> Callable[[F], F]:
    """Keep a function's results until they fill `limit` bytes, and then start again.

    `size(result, *arguments)` gives the bytes of all of those. A hit takes no lock and keeps no
    order of use, which would cost more than many of the calls that this saves.
    """

    def decorate(work: F) -> F:
        results: dict[tuple[object, ...], object] = {}
        used, lock = 0, Lock()

        @wraps(work)
        def cached(*arguments: object) -> object:
            if (result := results.get(arguments)) is None:
                keep(arguments, result := work(*arguments))
            return result

        def keep(arguments: tuple[object, ...], result: object) -> None:
            nonlocal used
            if (needed := size(result, *arguments) + _BYTES_AN_ENTRY) > limit:
                return
            with lock:
                if used + needed > limit:
                    results.clear()
                used = needed + used if results else needed
                results[arguments] = result

        vars(cached)["cache_clear"] = results.clear
        return cast(F, cached)

    return decorate


class cached_attribute(Generic[T]):
    """`functools.cached_property` without its lock, which until Python 3.12 trebles its cost."""

    def __init__(self, work: Callable[[Any], T]) -> None:
        self._work, self._name, self.__doc__ = work, work.__name__, work.__doc__

    def __get__(self, instance: Any, _owner: object = None) -> T:
        if instance is None:
            return cast(T, self)
        value = instance.__dict__[self._name] = self._work(instance)
        return value
