"""Fields for events and recaps."""

from awen_api.graph.types import Fields

FIELDS: Fields = {}
