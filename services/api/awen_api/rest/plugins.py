"""Routes for plugins' own data."""

from awen_api.rest.operations import Operations

operations = Operations("Plugins")
