"""Docstrings, put into the words that a reader of the GraphQL schema knows."""

import re
from collections.abc import Iterator
from typing import Any

from graphql import GraphQLSchema, is_introspection_type, is_scalar_type
from pydantic.alias_generators import to_camel

from awen_core.games import ENTITIES, JOBS

_EDGE_KINDS = "|".join(kind for kind in ENTITIES if kind.startswith("edge "))
_JOB_KINDS = "|".join(kind for kind in JOBS if "_" in kind)
_REWORDINGS: list[tuple[str, Any]] = [
    (r"(?<!\n)\n(?!\n)", " "),
    (r"\bNone\b", "Null"),
    (r"`([a-z]+(?:_[a-z]+)+)`", lambda name: f"`{to_camel(name[1])}`"),
    (rf'(?<!")\b({_JOB_KINDS})\b', r'"\1"'),
    (rf'(?<!")\b(?:{_EDGE_KINDS})', lambda kind: kind[0].capitalize()),
    (r"\((ruling \d+)\)", r"(\1 in docs/rulings.md)"),
]


def reword_descriptions(schema: GraphQLSchema) -> None:
    for part in described_parts(schema):
        for pattern, replacement in _REWORDINGS if part.description else ():
            part.description = re.sub(pattern, replacement, part.description)


def described_parts(schema: GraphQLSchema) -> Iterator[Any]:
    """Each of our types, with its fields and their arguments."""
    for kind in schema.type_map.values():
        if not (is_introspection_type(kind) or is_scalar_type(kind)):
            yield kind
            for field in getattr(kind, "fields", {}).values():
                yield field
                yield from getattr(field, "args", {}).values()
