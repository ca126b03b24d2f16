"""Routes for events and recaps."""

from awen_api.rest.operations import Operations

operations = Operations("Events")
