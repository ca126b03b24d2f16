"""Chances and sides in words."""

from fractions import Fraction

from awen_core.names import counted, listed
from awen_core.odds import Side


def percent(chance: float | Fraction) -> str:
    """What is merely unlikely does not read as 0%, nor what is merely likely as 100%."""
    if 0 < chance < 0.001:
        return "<0.1%"
    if 0.999 < chance < 1:
        return ">99.9%"
    return f"{float(chance):.1%}".replace("100.0", "100")


def described(side: Side) -> str:
    extras = [f"a place die of {side.place}"] if side.place else []
    extras += [f"help dice {'+'.join(map(str, side.helpers))}"] if side.helpers else []
    extras += [f"a given {face}" for face in side.given]
    extras += [f"a boost of {side.boost}"] if side.boost else []
    hand = counted(side.dice, "die", "dice")
    return f"{hand} ({listed(extras)})" if extras else hand
