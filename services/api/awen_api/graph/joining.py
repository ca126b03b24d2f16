"""Fields for invitations and devices."""

from awen_api.graph.types import Fields

FIELDS: Fields = {}
