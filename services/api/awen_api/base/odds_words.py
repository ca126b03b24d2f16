"""A side of a roll in words."""

from awen_core.names import counted, listed
from awen_core.odds import Side


def described(side: Side) -> str:
    extras = [f"a place die of {side.place}"] if side.place else []
    extras += [f"help dice {'+'.join(map(str, side.helpers))}"] if side.helpers else []
    extras += [f"a given {face}" for face in side.given]
    extras += [f"a boost of {side.boost}"] if side.boost else []
    hand = counted(side.dice, "die", "dice")
    return f"{hand} ({listed(extras)})" if extras else hand
