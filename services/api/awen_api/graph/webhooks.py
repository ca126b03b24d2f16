"""Fields for webhooks."""

from awen_api.graph.types import Fields

FIELDS: Fields = {}
