"""Decorators for routes that block. Each runs in its caller's turn, and takes a `context`."""

from collections.abc import Awaitable, Callable
from functools import partial, wraps
from typing import Any, TypeVar

T = TypeVar("T")


def reads(route: Callable[..., T]) -> Callable[..., Awaitable[T]]:
    @wraps(route)
    async def in_turn(**arguments: Any) -> T:
        result: T = await arguments["context"].run_read(partial(route, **arguments))
        return result

    return in_turn


def writes(route: Callable[..., T]) -> Callable[..., Awaitable[T]]:
    @wraps(route)
    async def in_turn(**arguments: Any) -> T:
        result: T = await arguments["context"].run_write(partial(route, **arguments))
        return result

    return in_turn
