"""Invitations and devices."""

from awen_core.values import Value

REQUESTS: tuple[type[Value], ...] = ()
