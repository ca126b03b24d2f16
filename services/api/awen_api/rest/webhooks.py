"""Routes for webhooks."""

from awen_api.rest.operations import Operations

operations = Operations("Webhooks")
