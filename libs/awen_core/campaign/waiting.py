"""What the table is waiting for someone to do."""

from typing import Literal

from awen_core.campaign.viewers import Viewer
from awen_core.values import Id, Name, Value


class WaitingItem(Value):
    """Something that needs this viewer now."""

    text: str
    """What to do, fit to show to a player."""
    command: str
    """The mutation that answers it, such as "respondToExchange"."""
    alternatives: tuple[str, ...] = ()
    """Other mutations that can be sent for it now."""
    options: tuple[str, ...] = ()
    """What it may be done with, such as the traits that can be called."""
    character: Id | None = None
    """The character concerned."""
    exchange: Id | None = None
    """The exchange concerned."""
    side: Literal["actor", "opposition"] | None = None
    """In an exchange: the side to act for."""
    family: Name | None = None
    """For a series of injuries: their family."""
    draft: Id | None = None
    """The draft concerned."""
    roll: Id | None = None
    """In Edge: the roll concerned."""
    harm: Id | None = None
    """In Edge: the harm concerned."""

    @property
    def concerns(self) -> list[tuple[str, Id]]:
        """The kind and id of each thing that it names."""
        is_edge = self.roll or self.harm
        named = {
            "exchange": self.exchange,
            "edge roll": self.roll,
            "edge harm": self.harm,
            "draft": self.draft,
            "edge character" if is_edge else "character": self.character,
        }
        return [(kind, id) for kind, id in named.items() if id]


def falls_to(viewer: Viewer, player: str | None, *, hidden: bool = False) -> bool:
    """Whether something of `player`'s is left to the viewer.

    The Guide could act for anyone, but is needed only for what no player has, or can see.
    """
    return (player is None or hidden) if viewer.is_guide else viewer.speaks_for(player)
