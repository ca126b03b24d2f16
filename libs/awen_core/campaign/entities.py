"""What a campaign stores, and the views through which it is seen."""

from abc import abstractmethod
from typing import TYPE_CHECKING, Any, ClassVar, Self

from pydantic import ConfigDict, Field, ValidationError

from awen_core.campaign.rulesets import Ruleset
from awen_core.campaign.viewers import Viewer
from awen_core.campaign.visibility import GuideOnly, Marked, Private, Public, V
from awen_core.values import Id, Text, Value

if TYPE_CHECKING:
    from awen_core.campaign.table import Table

Term = tuple[str, ...]
"""Something that storage finds entities by, without reading the rest of their kind."""

OF_ANY_SEAT: Term = ("seat",)


def of_seat(seat: str) -> Term:
    return "seat", seat


class Viewable(Value):
    """Something that leaves the core only as a view."""

    @abstractmethod
    def view(self, table: "Table") -> Value:
        """What the table's viewer may know of this."""


class Identified(Value):
    """The fields that every entity shares with its view."""

    id: Public[Id]
    """Its id."""
    revision: Private[int] = Field(0, ge=0, lt=2 * 10**9)
    """The campaign's revision when it last changed."""


class Entity(Identified, Marked, Viewable):
    """One stored thing. `kind` names it in storage and in messages; `limit` caps their number."""

    kind: ClassVar[str]
    limit: ClassVar[int | None] = None
    verbatim: ClassVar[frozenset[str]] = frozenset()
    """The fields that other programs read, in which an import takes nothing for an id."""
    holds_plugin_data: ClassVar[bool] = True

    ordinal: Private[int] = Field(0, ge=0, lt=10**14)
    """Its place in the order of creation."""
    public_revision: Private[int | None] = Field(None, ge=0, lt=2 * 10**9)
    """If only the Guide could see its latest change: the revision that everyone else is shown."""

    def revision_for(self, viewer: Viewer) -> int:
        return self.revision if viewer.is_guide else self.public_revision or self.revision

    def show(self, view: type[V], viewer: Viewer, /, **more: object) -> V:
        return super().show(view, viewer, **{"revision": self.revision_for(viewer)} | more)

    def seen_by(self, table: "Table") -> bool:
        """Whether the table's viewer may know that this exists."""
        return True

    def seen_through(self, table: "Table") -> list[tuple[type["Entity"], str]]:
        """What `seen_by` will look up, so that a list can read it ahead."""
        return []

    def charged_to(self) -> Id | None:
        """The seat whose own room this takes up. It then does not count toward `limit`."""
        return None

    def index_terms(self) -> list[Term]:
        """What `Table.indexed` finds this by. Storage works them out only when it is written."""
        return [of_seat(seat), OF_ANY_SEAT] if (seat := self.charged_to()) else []

    def visibility_key(self, table: "Table") -> object:
        """Which parts of this the viewer can see, and anything that other views depend on."""
        return None

    def as_history(self, current: Self, table: "Table") -> Self | None:
        """This earlier copy as history may show it: with nothing that `current` now hides."""
        same = self.visibility_key(table) == current.visibility_key(table)
        return self.in_hindsight(current) if same and self.seen_by(table) else None

    def in_hindsight(self, latest: Self) -> Self:
        """This earlier copy, hiding whatever its latest copy hides, and from the same seats."""
        then, now = vars(self), vars(latest)
        hiding = {flag: True for flag in ("hidden", "threat_hidden") if now.get(flag)}
        seat = {"player": None} if then.get("player") != now.get("player") else {}
        return self.model_copy(update=hiding | seat) if hiding else self

    def as_seen(self, table: "Table") -> Self | None:
        """A copy made from the viewer's view alone, for their export, if the view is enough."""
        try:
            seen = self.view(table).model_dump() | {"ordinal": self.ordinal}
            return self.model_validate(seen, extra="ignore")
        except ValidationError:
            return None

    def writing(self) -> dict[str, Any]:
        """What may not grow once it is too large. That leaves out whatever play has to change."""
        return self.model_dump()

    def undone(self, before: Self | None, after: Self | None) -> Self | None:
        """What this becomes when the change from `before` to `after` is taken back."""
        return before


class Singleton(Entity):
    """An entity that every campaign has one of. Its id is its kind."""

    limit = 1
    plays: ClassVar[Ruleset] = Ruleset.AWEN

    @classmethod
    def at(cls, table: "Table") -> Self:
        return table.find(cls, cls.kind) or cls.model_validate({"id": cls.kind})


class Outline(Entity):
    """A few fields of another kind of entity, which are far quicker to read from storage."""

    model_config = ConfigDict(extra="ignore")

    whole: ClassVar[type[Entity]]

    def seen_by(self, table: "Table") -> bool:
        return table.seen(self.whole, self.id) is not None

    def view(self, table: "Table") -> Value:
        return table.get(self.whole, self.id).view(table)


def stored_kind(kind: type[Entity]) -> type[Entity]:
    return kind.whole if issubclass(kind, Outline) else kind


class Concealable(Value):
    """What the Guide can keep from the table."""

    hidden: Public[bool] = False
    """Whether it is kept from players and spectators."""
    guide_notes: GuideOnly[Text] = ""
    """Notes that only the Guide sees. Empty for everyone else."""

    def seen_by(self, table: "Table") -> bool:
        return table.viewer.is_guide or not self.hidden


class Removed(Viewable):
    """Something that has been deleted."""

    id: Id
    """The id it had."""

    def view(self, table: "Table") -> "Removed":
        return self
