"""A request for every GraphQL field that leads to an object, and for every route that reads."""

from collections import deque
from functools import partial
from pathlib import Path

from graphql import build_schema, get_named_type, is_leaf_type, is_object_type, is_required_argument

from awen_api.rest.api import OPERATIONS
from awen_api.rest.openapi import openapi_document

_PARAMETERS = {"name": "toll", "position": "daring", "dice": 3, "against": 3}


def queries(ids):
    """Each field once, by its shortest path, with all the plain fields of what it gives."""
    root = build_schema(Path("schema.graphql").read_text(encoding="utf-8")).query_type
    arguments, waiting, seen = _arguments(ids), deque([(root, "{ %s }")]), {root}
    while waiting:
        parent, around = waiting.popleft()
        # The campaign comes first, so that each type is read for a whole list of things.
        for name, field in parent.fields.items():
            kind = get_named_type(field.type)
            if is_leaf_type(kind):
                continue
            needs_arguments = any(map(is_required_argument, field.args.values()))
            if needs_arguments and name not in arguments:
                continue
            given = f"({arguments[name]})" if needs_arguments else ""
            path = around % f"{name}{given} {{ %s }}"
            yield f"{parent.name}.{name}", path % " ".join(["__typename", *_plain_fields(kind)])
            if is_object_type(kind) and kind not in seen and "id" not in field.args:
                seen.add(kind)
                waiting.append((kind, path))


def _plain_fields(kind):
    fields = getattr(kind, "fields", {}).items()
    return [name for name, field in fields if is_leaf_type(get_named_type(field.type))]


def _arguments(ids):
    by_id = {_camel(kind): f'id: "{id}"' for kind, id in ids.items()}
    roll = f'roll: {{character: "{ids.get("character")}"}}'
    return by_id | {
        "node": f'id: "{ids["faction"]}"',
        "search": 'name: "toll"',
        "changes": "since: 0",
        "odds": "actor: {dice: 3}, opposition: {dice: 3}",
        "plannedOdds": f"input: {{{roll}, against: {{threat: 3}}}}",
        "threatAdvice": f"input: {{{roll}, chance: 0.5}}",
        "purchaseAdvice": f"input: {{{roll}, against: {{threat: 3}}}}",
        "placementAdvice": f'input: {{exchange: "{ids.get("exchange")}"}}',
        "edgeOdds": "position: DARING",
    }


def _camel(words):
    first, *rest = words.split()
    return first + "".join(map(str.title, rest))


def routes(client, ids):
    """Each GET, with the first of `ids` that it accepts, and each question that is posted."""
    for path, methods in openapi_document(OPERATIONS)["paths"].items():
        if "get" not in methods:
            continue
        required = (p["name"] for p in methods["get"].get("parameters", ()) if p.get("required"))
        query = {name: _PARAMETERS[name] for name in required if name != "id"}
        asks = (
            partial(client.get, f"/v1{path.format(id=id)}", params=query) for id in ids.values()
        )
        if ask := next((ask for ask in asks if ask().is_success), None):
            yield f"GET {path}", ask
    roll = {"roll": {"character": ids.get("character")}}
    opposed = roll | {"against": {"threat": 3}}
    questions = {"threat": roll | {"chance": 0.5}, "purchase": opposed, "odds": opposed}
    for name, body in questions.items():
        yield f"POST /advice/{name}", partial(client.post, f"/v1/advice/{name}", json=body)
