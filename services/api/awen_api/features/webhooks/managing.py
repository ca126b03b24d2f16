"""The Guide's requests about webhooks."""

from awen_core.values import Value

REQUESTS: tuple[type[Value], ...] = ()
