"""Validation errors, put into plain words."""

from collections.abc import Iterable, Mapping
from typing import Any

from awen_core.refusals import InvalidInput

_MOST_REPORTED = 10
_IN_PLAIN_WORDS = {
    "tuple_type": "Input should be a list",
    "model_type": "Input should be an object",
    "string_pattern_mismatch": "Input should have no control characters, and a name no line break",
}


def fault(error: Mapping[str, Any]) -> str:
    """One of pydantic's errors as "where: what is wrong"."""
    where = ".".join(str(step) for step in error["loc"])
    what = _IN_PLAIN_WORDS.get(error.get("type", "")) or str(error["msg"])
    what = what.removeprefix("Value error, ").rstrip(".")
    return f"{where}: {what}." if where else f"{what}."


def invalid(errors: Iterable[Mapping[str, Any]]) -> InvalidInput:
    """A refusal that names the first few faults."""
    return InvalidInput(" ".join(map(fault, root_causes(errors)[:_MOST_REPORTED])))


def root_causes(errors: Iterable[Mapping[str, Any]]) -> list[Mapping[str, Any]]:
    """A list with a bad item is also reported as too short, which would only mislead."""
    found = list(errors)
    parents = {tuple(e["loc"][:depth]) for e in found for depth in range(len(e["loc"]))}
    return [error for error in found if tuple(error["loc"]) not in parents]
