"""Routes for invitations and devices."""

from awen_api.rest.operations import Operations

operations = Operations("Joining")
