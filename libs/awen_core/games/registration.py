"""The one record through which a game joins the service."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from awen_core.campaign.commands import Command
from awen_core.campaign.entities import Entity, Outline
from awen_core.campaign.facets import Facets
from awen_core.campaign.moves import Moves, no_moves
from awen_core.campaign.narration import Narrator
from awen_core.campaign.rulesets import Ruleset
from awen_core.campaign.table import Change, Table
from awen_core.campaign.waiting import WaitingItem
from awen_core.jobs.spec import JobSpec


@dataclass(frozen=True)
class Registration:
    """Storage, sync, export, mutations, jobs and printed sheets all follow from this."""

    ruleset: Ruleset
    commands: tuple[type[Command], ...]
    entities: tuple[type[Entity], ...]
    listed: tuple[type[Entity], ...]
    """Those of its entities that a client reads as a whole list."""
    paged: tuple[type[Entity], ...]
    """Those that a client reads a page at a time, because there are many."""
    by_id: tuple[type[Entity], ...]
    """Those that a client can ask for by id."""
    jobs: tuple[type[JobSpec], ...]
    character: type[Entity]
    """Which of its entities is a character sheet."""
    sheet: str
    """The name of the template that prints one."""
    importer: Callable[[Sequence[Entity]], Command]
    """Makes the command that adds a character, from the entities in their export."""
    facets: Mapping[type[Entity], Facets]
    """What its lists can be filtered by, besides the fields of their views that name a filter."""
    waiting: Callable[[Table], Iterable[WaitingItem]]
    """What needs the table's viewer now."""
    waiting_after: Callable[[Table, Sequence[Change]], Iterable[WaitingItem]]
    """The part of that which some changes can have affected. What is new in it is announced."""
    narrators: tuple[Narrator, ...]
    """What makes events of the changes to its entities."""
    standing: Callable[[Any], str]
    """A few words on the state of a character, from their view."""
    corrections: Mapping[type[Entity], type[Command]]
    """For each kind that a roll can change, likeliest first: the command that does so by hand."""
    waiting_on: Mapping[type[Entity], Callable[[Table, Any], Iterable[WaitingItem]]] = field(
        default_factory=dict
    )
    """For a kind that grows without limit, and that `waiting` leaves out: what one still needs."""
    outline: type[Outline] | None = None
    """A part of a sheet that holds its `player`, if whole sheets are slow to read."""
    under_way: Mapping[type[Entity], Callable[[Table], Sequence[Entity]]] = field(
        default_factory=dict
    )
    """For a kind that grows without limit: finds those that are open without reading the rest."""
    affected_by: Callable[[Table, set[type[Entity]]], Sequence[Entity]] = lambda *_: ()
    """For sync: the entities that may look different once things of these kinds have changed."""
    shown_in_rolls: Callable[[Table, Entity], object] = lambda *_: None
    """For sync: what past rolls look up about an entity in sight, apart from its name."""
    moves: Moves = no_moves
    """What it does by itself in answer to one of its commands."""
