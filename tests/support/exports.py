"""Comparing exports, whose ids differ, and making large ones."""

import json
import re


def ids_in(document):
    return list(dict.fromkeys(re.findall('"([0-9a-f]{20})"', document)))


def numbered(document):
    for number, id in enumerate(ids_in(document)):
        document = document.replace(id, f"id{number}")
    return json.loads(document)


def with_notes(document, count):
    """An export with 20 kB more for each of `count` notes, which its history does not mention."""
    export = json.loads(document)
    notes = (
        {"id": f"n{n}", "name": f"{n}", "text": "x" * 20_000, "hidden": False} for n in range(count)
    )
    export["entities"] += [{"kind": "note", "data": note} for note in notes]
    return json.dumps(export)
