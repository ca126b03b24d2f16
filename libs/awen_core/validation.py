"""Validation errors, put into plain words."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from awen_core.refusals import InvalidInput, shortened

T = TypeVar("T")

BLANK = "must not be blank"
MISSING = "is missing"
UNKNOWN = "is not a known field"
WHOLE_NUMBER = "must be a whole number"
NUMBER = "must be a number"
TEXT = "must be text"
TRUE_OR_FALSE = "must be true or false"
TIME = "must be a time with its zone, such as 2030-01-31T18:00:00Z"
OBJECT = "must be an object, in curly brackets"

_MOST_REPORTED = 10
_DEEPER_THAN_ANY_MODEL = 32
# These go by pydantic's message, since strawberry passes on nothing else that holds the limit.
_COMPLAINTS = {
    r"Field required": MISSING,
    r"Extra inputs are not permitted": UNKNOWN,
    r"Input should be a valid integer.*": WHOLE_NUMBER,
    r"Unable to parse input string as an integer.*": "has too many digits",
    r"Input should be a (valid|finite) number.*": NUMBER,
    r"Input should be a valid string, unable.*": "must be text in UTF-8",
    r"Input should be a valid string": TEXT,
    r"Input should be a valid boolean.*": TRUE_OR_FALSE,
    r"Input should be a valid (tuple|list|array|set|frozenset)": "must be a list",
    r"Input should be (a valid dictionary|an object).*": OBJECT,
    r"Input should (be a valid datetime|have timezone).*": TIME,
    r"Input should be greater than or equal to (.+)": r"must be at least \1",
    r"Input should be less than or equal to (.+)": r"must be at most \1",
    r"String should have at least 1 character": BLANK,
    r"String should match pattern.*": "must have no control characters",
    r"(?:Value error, )?(must not have .+)": r"\1",
    r"\w+ should have at least 1 item .*": "must not be empty",
    r"\w+ should have (at least .+) after validation(.*)": r"must hold \1\2",
    r"\w+ should have (at most .+) after validation(.*)": r"can hold \1\2",
    r"(?:Input|String) should (.+)": r"must \1",
}


def validated(parse: Callable[[Any], T], document: object) -> T:
    """Parse what someone has written, refusing a boolean where a number belongs.

    pydantic would take it for 1 or 0, and its strict mode would also refuse "2". It takes the word
    "true" for a boolean and not for a number, so the document is first tried with such words.
    """
    if (trial := _with_words(document, _DEEPER_THAN_ANY_MODEL)) != document:
        parse(trial)
    return parse(document)


def _with_words(value: object, depth: int) -> object:
    match value:
        case bool():
            return "true" if value else "false"
        case dict() if depth:
            return {key: _with_words(inner, depth - 1) for key, inner in value.items()}
        case list() if depth:
            return [_with_words(item, depth - 1) for item in value]
    return value


def describe_error(error: Mapping[str, Any], owner: str = "") -> str:
    """One of pydantic's errors as a sentence: "party[0].dice must be at least 0."

    `owner` says whose fields these are, as in "The character".
    """
    where = place(error["loc"])
    if complaint := reworded(error["msg"], _COMPLAINTS):
        subject = "'s ".join(filter(None, (owner, where))) or "The input"
        return f"{subject} {complaint}."
    sentence = error["msg"].removeprefix("Value error, ")
    sentence += "" if sentence.endswith((".", "?")) else "."
    return f"{where}: {sentence}" if where else sentence


def place(steps: Iterable[object]) -> str:
    """The way to a value through its fields and lists: "party[0].dice"."""
    path = "".join(f"[{step}]" if str(step).isdecimal() else f".{step}" for step in steps)
    return shortened(path.removeprefix("."))


def reworded(message: str, wordings: Mapping[str, str]) -> str | None:
    """The wording for the first pattern that fits a library's message, if any does."""
    for pattern, wording in wordings.items():
        if found := re.fullmatch(pattern, message, re.DOTALL):
            return found.expand(wording)
    return None


def invalid_input(errors: Iterable[Mapping[str, Any]], owner: str = "") -> InvalidInput:
    """A refusal that names the first few faults."""
    faults = (describe_error(error, owner) for error in root_causes(errors)[:_MOST_REPORTED])
    return InvalidInput(" ".join(faults))


def root_causes(errors: Iterable[Mapping[str, Any]]) -> list[Mapping[str, Any]]:
    """A list with a bad item is also reported as too short, which would only mislead."""
    found = list(errors)
    parents = {tuple(e["loc"][:depth]) for e in found for depth in range(len(e["loc"]))}
    return [error for error in found if tuple(error["loc"]) not in parents]
