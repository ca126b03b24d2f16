"""Comparing exports, whose ids differ."""

import json
import re


def ids_in(document):
    return list(dict.fromkeys(re.findall('"([0-9a-f]{20})"', document)))


def numbered(document):
    for number, id in enumerate(ids_in(document)):
        document = document.replace(id, f"id{number}")
    return json.loads(document)
