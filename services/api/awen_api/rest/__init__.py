"""The REST API, mounted at `/v1`."""
