"""Sending a campaign's events to other services."""
