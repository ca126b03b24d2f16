"""Who is looking, and so what they may see and do."""

from dataclasses import dataclass
from enum import auto

from awen_core.values import Word


class Role(Word):
    """A place at the table."""

    GUIDE = auto()
    PLAYER = auto()
    SPECTATOR = auto()


@dataclass(frozen=True)
class Viewer:
    """Someone at the table. `player` is the id of a player's seat."""

    role: Role
    player: str | None = None

    @property
    def is_guide(self) -> bool:
        return self.role is Role.GUIDE

    def speaks_for(self, player: str | None) -> bool:
        """Whether this viewer may act for whatever belongs to `player`. The Guide always may."""
        return self.is_guide or (player is not None and player == self.player)


class Onlooker(Viewer):
    """A spectator who notes the seats that are asked about. Any other seat sees what they see.

    No two are equal, so that none is given an answer that a table has remembered for another.
    """

    __eq__, __hash__ = object.__eq__, object.__hash__

    def __init__(self) -> None:
        super().__init__(Role.SPECTATOR)
        self.seats: set[str | None] = set()

    def speaks_for(self, player: str | None) -> bool:
        self.seats.add(player)
        return False


GUIDE = Viewer(Role.GUIDE)
SPECTATOR = Viewer(Role.SPECTATOR)
