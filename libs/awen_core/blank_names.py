"""Refusing a name that shows nothing.

This is asked of requests. `Name` itself lets such a name through, so that one in storage opens.
"""

from collections.abc import Iterator
from functools import cache
from typing import get_args
from unicodedata import category

from pydantic import BaseModel

from awen_core.refusals import InvalidInput
from awen_core.validation import BLANK, place
from awen_core.values import Name

_NAME_CONSTRAINTS = get_args(Name)[1]
# Spaces, controls, formatting and lone accents; then the Hangul fillers and the empty braille cell.
_UNSEEN_CATEGORIES = {"Zs", "Zl", "Zp", "Cc", "Cf", "Mn"}
_UNSEEN_LETTERS = "\u115f\u1160\u3164\uffa0\u2800"


def refuse_blank_names(request: BaseModel) -> None:
    if steps := next(_blank_names(request, (), is_name=False), None):
        raise InvalidInput(f"{place(steps)} {BLANK}.")


def _blank_names(
    value: object, steps: tuple[object, ...], *, is_name: bool
) -> Iterator[tuple[object, ...]]:
    match value:
        case BaseModel():
            named = _name_fields(type(value))
            for key, inner in vars(value).items():
                if inner or inner == "":
                    yield from _blank_names(inner, (*steps, key), is_name=key in named)
        case tuple():
            for position, item in enumerate(value):
                yield from _blank_names(item, (*steps, position), is_name=is_name)
        case str() if is_name and all(map(_is_unseen, value)):
            yield steps


@cache
def _name_fields(model: type[BaseModel]) -> set[str]:
    return {
        key
        for key, field in model.model_fields.items()
        if any(map(_mentions_name, (field.annotation, *field.metadata)))
    }


def _mentions_name(annotation: object) -> bool:
    return annotation == _NAME_CONSTRAINTS or any(map(_mentions_name, get_args(annotation)))


def _is_unseen(letter: str) -> bool:
    return category(letter) in _UNSEEN_CATEGORIES or letter in _UNSEEN_LETTERS
