"""A campaign held in memory, for scripts and trials that need no server."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from copy import copy
from dataclasses import replace
from itertools import count
from typing import Any, TypeVar, cast

from awen_core.campaign.campaigns import StartCampaign
from awen_core.campaign.commands import Command, Undoing
from awen_core.campaign.entities import Entity, Term, stored_kind
from awen_core.campaign.moves import Moves, as_it_stands, make_moves, no_moves
from awen_core.campaign.performing import perform
from awen_core.campaign.table import Change, LoggedAction, Table
from awen_core.campaign.viewers import GUIDE, Viewer
from awen_core.dice import Dice
from awen_core.values import Identifier

E = TypeVar("E", bound=Entity)


class Game:
    """Runs the same commands as the service, against a dictionary.

    For opponents to play themselves, pass `awen_core.tactics.moves.opponents_moves` as `moves`.
    """

    def __init__(self, campaign: StartCampaign, dice: Dice, moves: Moves = no_moves) -> None:
        self.id = Identifier("campaign")
        self.revision = 0
        self.dice = dice
        self.entities: dict[type[Entity], dict[str, Entity]] = defaultdict(dict)
        self._actions: list[LoggedAction] = []
        self._moves = moves
        self._serials = count(1)
        self.run(campaign)

    def run(self, command: Command, viewer: Viewer = GUIDE) -> Any:
        """Apply a command whole or not at all, and return its outcome."""
        table = self.table(viewer)
        outcome = perform(command, table)
        changes = table.changes()
        self._store(changes)
        if command.undoing is Undoing.REVERSES:
            self._actions.pop()
            return outcome
        action, moved = LoggedAction(self.revision, command.mutation(), changes), []
        for _, made in make_moves(self._moves(command, table, changes, self.table), self.table):
            self._store(made)
            moved += made
        if command.undoing_for(viewer.role) is Undoing.CAN_BE_UNDONE and (changes or moved):
            self._actions.append(replace(action, changes=changes + moved))
        return as_it_stands(outcome, self.table()) if moved else outcome

    def _store(self, changes: Sequence[Change]) -> None:
        for change in changes:
            of_its_kind = self.entities[type(change.entity)]
            if change.after:
                of_its_kind[change.after.id] = change.after
            else:
                del of_its_kind[change.entity.id]
        self.revision += 1

    def fork(self, dice: Dice) -> "Game":
        """A copy to play on from here, with dice of its own and nothing to undo."""
        fork = copy(self)
        fork.dice, fork._actions = dice, []
        fork.entities = defaultdict(dict, {kind: dict(of) for kind, of in self.entities.items()})
        return fork

    @property
    def kinds(self) -> dict[str, type[Entity]]:
        return {kind.kind: kind for kind in self.entities}

    def table(self, viewer: Viewer = GUIDE) -> Table:
        return Table(self, viewer, self.dice, lambda: f"id{next(self._serials)}")

    def find(self, kind: type[E], id: str) -> E | None:
        return cast("E | None", self.entities[kind].get(id))

    def all(self, kind: type[E]) -> list[E]:
        return cast(
            list[E], sorted(self.entities[stored_kind(kind)].values(), key=lambda e: e.ordinal)
        )

    def latest(self, kind: type[E], before: int, most: int) -> list[E]:
        return [each for each in reversed(self.all(kind)) if each.ordinal < before][:most]

    def some(self, kind: type[E], ids: Sequence[str]) -> list[E]:
        return [entity for id in ids if (entity := self.find(kind, id))]

    def count(self, kind: type[Entity]) -> int:
        return len(self.entities[kind])

    def indexed(self, kind: type[E], terms: Collection[Term]) -> list[E]:
        return [each for each in self.all(kind) if any(t in terms for t in each.index_terms())]

    def measure(self, kind: type[Entity], term: Term) -> tuple[int, int]:
        found = self.indexed(kind, [term])
        return len(found), sum(len(each.model_dump_json()) for each in found)

    def last_action(self) -> LoggedAction | None:
        return self._actions[-1] if self._actions else None
