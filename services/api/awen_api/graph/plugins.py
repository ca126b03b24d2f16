"""Fields for plugins' own data."""

from awen_api.graph.types import Fields

FIELDS: Fields = {}
