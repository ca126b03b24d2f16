"""Callers who would exhaust a server's memory or hold up its other callers, if it let them.

A caller is a function that prepares its campaigns on a `Target` and returns a `Plan`.
"""

from harness.misbehaving import costly, crowding, large, stalling

CALLERS = {
    caller.__name__: caller
    for module in (large, costly, crowding, stalling)
    for caller in module.CALLERS
}
