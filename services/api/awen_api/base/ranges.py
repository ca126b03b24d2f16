"""Lists of numbers as people type them: `1-14`, `1,3,5` and `none,1-5`."""

import re

from awen_core.refusals import InvalidInput

_RANGE = re.compile(r"([+-]?\d{1,3})(?:\s*(?:-|\N{EN DASH}|\.\.)\s*([+-]?\d{1,3}))?")


def numbers(text: str) -> list[int]:
    """Every number that `text` lists, in its order. A range includes both ends."""
    return [number for item in text.split(",") for number in _span(item)]


def numbers_or_none(text: str) -> list[int | None]:
    """The same, where the word `none` may stand among them."""
    return [n for item in text.split(",") for n in ([None] if _is_none(item) else _span(item))]


def groups(text: str) -> list[list[int]]:
    """Groups of numbers: `none,1-2,2+1` is [], [1], [2] and [2, 1]."""
    return [group for item in text.split(",") for group in _groups(item)]


def _groups(item: str) -> list[list[int]]:
    if _is_none(item):
        return [[]]
    if "+" in item:
        return [[number for member in item.split("+") for number in _span(member)]]
    return [[number] for number in _span(item)]


def _is_none(item: str) -> bool:
    return item.strip().lower() == "none"


def _span(item: str) -> range:
    if not (match := _RANGE.fullmatch(item.strip())):
        raise InvalidInput(f'"{item}" is not a number or a range. Write them like 1-14 or 1,3,5.')
    first, last = int(match[1]), int(match[2] or match[1])
    step = 1 if first <= last else -1
    return range(first, last + step, step)
