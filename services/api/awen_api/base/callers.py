"""The holder of a token or of the admin key."""

from dataclasses import dataclass

from awen_core.campaign.viewers import Viewer
from awen_core.refusals import Forbidden
from awen_core.values import Id

SEAT_HEADER = "Awen-Seat"
NOT_A_BOT = f"Only a bot's token can act for a seat. Leave out {SEAT_HEADER}."


@dataclass(frozen=True)
class Caller:
    """The admin and batch tokens have no `campaign` and no `viewer`.

    A bot is a different caller for each seat that it acts for, with the `id` "TOKEN/SEAT". So what
    is kept under that id, such as a job or an idempotency key, never passes between its seats.
    """

    id: str
    name: str
    campaign: Id | None = None
    viewer: Viewer | None = None
    read_only: bool = False
    acting_for: str | None = None
    """The name of the seat, while a bot acts for one."""

    @property
    def token_id(self) -> str:
        return self.id.partition("/")[0]

    @property
    def is_admin(self) -> bool:
        return self == ADMIN

    @property
    def is_guide(self) -> bool:
        return self.viewer is not None and self.viewer.is_guide

    def require_seat(self) -> tuple[Id, Viewer]:
        """The caller's campaign, and who they are in it. Refuses a caller who has none."""
        if self.campaign is None or self.viewer is None:
            raise Forbidden(
                "This needs a token for a campaign: a Guide's, player's or spectator's."
            )
        return self.campaign, self.viewer

    def require_writer(self) -> None:
        if self.read_only:
            raise Forbidden("This token is read-only.")

    def require_admin(self, to: str) -> None:
        if not self.is_admin:
            raise Forbidden(f"It takes the admin key to {to}.")


ADMIN = Caller(id="admin", name="Admin")
