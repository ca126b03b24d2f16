"""The faction web: factions and characters round a ring, with quarrels and ties across it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from math import ceil

from awen_api.features.pictures.rendering import Drawing, drawing
from awen_core.campaign.campaigns import CampaignView
from awen_core.campaign.factions import FactionView
from awen_core.catalog.relations import Relation
from awen_core.creation.ties import TieView
from awen_core.names import listed
from awen_core.values import Id

MAX_FACTIONS = 200
MAX_CHARACTERS = 50
MAX_LINKS = 2000

_ROW = 92
_TOP = 100
_LABEL = 290
_HOSTILE = (Relation.ENEMY, Relation.RIVAL, Relation.VICTIM)


@dataclass(frozen=True)
class Node:
    """A faction or a character. Points are complex numbers, and `side` is -1 on the left."""

    name: str
    faction: FactionView | None
    caption: str
    at: complex
    side: int


@dataclass(frozen=True)
class Link:
    """A curve between two nodes, with `bend` as its control point."""

    kind: str
    start: complex
    bend: complex
    end: complex
    title: str


def draw_web(
    campaign: CampaignView,
    factions: Sequence[FactionView],
    ties: Sequence[TieView],
    party: Mapping[Id, str],
) -> Drawing:
    """`party` has the names of the characters to draw."""
    drawn = {faction.id: faction for faction in factions[:MAX_FACTIONS]}
    characters = dict(islice(party.items(), MAX_CHARACTERS if drawn else 0))
    relations = _relations(drawn, [tie for tie in ties if tie.character in characters])
    names = characters | {faction.id: faction.name for faction in factions}
    order = [*characters, *_opponents_together(drawn)]
    rows = max(ceil(len(order) / 2), 1)
    radius = min(max(rows * _ROW / 2, 150), 520)
    centre = complex(_LABEL + radius, _TOP + rows * _ROW / 2)
    nodes = {
        id: Node(names[id], drawn.get(id), _caption(id, drawn, relations, names), centre + at, side)
        for id, (at, side) in zip(order, _ring(len(order), radius), strict=True)
    }
    links = list(islice(_links(nodes, relations, centre), MAX_LINKS + 1))
    too_many = len(factions) > MAX_FACTIONS or len(party) > MAX_CHARACTERS
    return drawing(
        "web",
        campaign=campaign,
        nodes=nodes.values(),
        links=links[:MAX_LINKS],
        partial=too_many or len(links) > MAX_LINKS,
        size=complex(2 * centre.real, _TOP + rows * _ROW + 82),
    )


Relations = Mapping[Id, Mapping[Id, list[Relation]]]


def _relations(factions: Mapping[Id, FactionView], ties: Sequence[TieView]) -> Relations:
    """What each faction is to each character. A tie to one of its groups counts for it."""
    factions_of: dict[Id | None, list[Id]] = {}
    for faction in factions.values():
        for end in (faction.id, *faction.groups):
            factions_of.setdefault(end, []).append(faction.id)
    relations = defaultdict[Id, dict[Id, list[Relation]]](dict)
    for tie in ties:
        for id in factions_of.get(tie.faction or tie.group, ()):
            relations[tie.character].setdefault(id, []).append(tie.relation)
    return relations


def _opponents_together(factions: Mapping[Id, FactionView]) -> list[Id]:
    """Each faction followed by its opponents, which keeps links short."""
    order: dict[Id, None] = {}
    waiting = list(factions)[::-1]
    while waiting:
        if (id := waiting.pop()) in factions and id not in order:
            order[id] = None
            waiting += reversed(factions[id].opposed_by)
    return list(order)


def _ring(count: int, radius: float) -> Iterator[tuple[complex, int]]:
    """Down the left and up the right. Rows are evenly spaced, so labels cannot meet."""
    rows = ceil(count / 2)
    for side, places in ((-1, rows), (1, count - rows)):
        for place in range(places):
            height = side * (1 - (2 * place + 1) / places)
            x = side * radius * (1 - 0.8 * height**2) ** 0.5
            yield complex(x, height * rows * _ROW / 2), side


def _caption(
    id: Id, factions: Mapping[Id, FactionView], relations: Relations, names: Mapping[Id, str]
) -> str:
    if faction := factions.get(id):
        opponents = listed(names[other] for other in faction.opposed_by)
        return opponents and f"Opposed by {opponents}"
    tied = relations.get(id, {}).items()
    return "; ".join(f"{names[other]}: {_in_words(how)}" for other, how in tied)


def _in_words(relations: list[Relation]) -> str:
    return listed(dict.fromkeys(relation.replace("_", " ") for relation in relations))


def _links(nodes: Mapping[Id, Node], relations: Relations, centre: complex) -> Iterator[Link]:
    def link(kind: str, one: Node, other: Node, title: str) -> Link:
        middle = (one.at + other.at) / 2
        inward = complex(centre.real - middle.real, 0.3 * (centre.imag - middle.imag))
        bend = middle + inward * min(0.8, 0.55 * abs(one.at - other.at) / (abs(inward) + 1))
        start, end = (at + 15 * (bend - at) / abs(bend - at) for at in (one.at, other.at))
        return Link(kind, start, bend, end, title)

    for character, tied in relations.items():
        for id, how in tied.items():
            one, other = nodes[character], nodes[id]
            kind = "grudge" if set(how) & set(_HOSTILE) else "tie"
            yield link(kind, one, other, f"{other.name}: {_in_words(how)} of {one.name}")
    opposed = {id: node.faction.opposed_by for id, node in nodes.items() if node.faction}
    for id, opponents in opposed.items():
        for opponent in filter(opposed.__contains__, opponents):
            one, other = nodes[opponent], nodes[id]
            if id not in opposed[opponent]:
                yield link("opposes", one, other, f"{one.name} opposes {other.name}")
            elif (one.at.imag, one.side) < (other.at.imag, other.side):
                yield link("feud", one, other, f"{one.name} and {other.name} oppose each other")
