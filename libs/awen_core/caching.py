"""A cache that is limited in bytes, for functions whose arguments or results vary in size."""

from collections.abc import Callable
from functools import wraps
from threading import Lock
from typing import Any, TypeVar, cast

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
