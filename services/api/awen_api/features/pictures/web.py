"""The faction web: everyone round a ring, named outside it, with quarrels and ties across it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from math import ceil

from awen_api.features.pictures.rendering import Picture, drawing
from awen_core.campaign.campaigns import CampaignView
from awen_core.campaign.factions import FactionView
from awen_core.catalog.relations import Relation
from awen_core.creation.ties import TieView
from awen_core.names import listed
from awen_core.values import Id

MAX_FACTIONS = 200
MAX_CHARACTERS = 50
MAX_STRANDS = 2000

_ROW = 92
_TOP = 100
_LABEL = 290
_HOSTILE = (Relation.ENEMY, Relation.RIVAL, Relation.VICTIM)


@dataclass(frozen=True)
class Knot:
    """A faction or a character. Points are complex numbers, and `side` is -1 on the left."""

    name: str
    faction: FactionView | None
    links: str
    at: complex
    side: int


@dataclass(frozen=True)
class Strand:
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
) -> Picture:
    """`party` has the names of the characters to draw."""
    drawn = {faction.id: faction for faction in factions[:MAX_FACTIONS]}
    cast = dict(islice(party.items(), MAX_CHARACTERS if drawn else 0))
    bonds = _bonds(drawn, [tie for tie in ties if tie.character in cast])
    names = cast | {faction.id: faction.name for faction in factions}
    order = [*cast, *_quarrels_together(drawn)]
    rows = max(ceil(len(order) / 2), 1)
    radius = min(max(rows * _ROW / 2, 150), 520)
    centre = complex(_LABEL + radius, _TOP + rows * _ROW / 2)
    knots = {
        id: Knot(names[id], drawn.get(id), _links(id, drawn, bonds, names), centre + at, side)
        for id, (at, side) in zip(order, _ring(len(order), radius), strict=True)
    }
    strands = list(islice(_strands(knots, bonds, centre), MAX_STRANDS + 1))
    return drawing(
        "web",
        campaign=campaign,
        knots=knots.values(),
        strands=strands[:MAX_STRANDS],
        partial=len(factions) > len(drawn)
        or len(strands) > MAX_STRANDS
        or len(party) > MAX_CHARACTERS,
        size=complex(2 * centre.real, _TOP + rows * _ROW + 82),
    )


Bonds = Mapping[Id, Mapping[Id, list[Relation]]]


def _bonds(factions: Mapping[Id, FactionView], ties: Sequence[TieView]) -> Bonds:
    """What each faction is to each character. A tie to one of its groups counts for it."""
    behind: dict[Id | None, list[Id]] = {}
    for faction in factions.values():
        for end in (faction.id, *faction.groups):
            behind.setdefault(end, []).append(faction.id)
    bonds = defaultdict[Id, dict[Id, list[Relation]]](dict)
    for tie in ties:
        for id in behind.get(tie.faction or tie.group, ()):
            bonds[tie.character].setdefault(id, []).append(tie.relation)
    return bonds


def _quarrels_together(factions: Mapping[Id, FactionView]) -> list[Id]:
    """Each faction followed by its opponents, which keeps strands short."""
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
            yield (
                complex(side * radius * (1 - 0.8 * height**2) ** 0.5, height * rows * _ROW / 2),
                side,
            )


def _links(
    id: Id, factions: Mapping[Id, FactionView], bonds: Bonds, names: Mapping[Id, str]
) -> str:
    if faction := factions.get(id):
        opponents = listed(names[other] for other in faction.opposed_by)
        return opponents and f"Opposed by {opponents}"
    return "; ".join(f"{names[other]}: {_said(how)}" for other, how in bonds.get(id, {}).items())


def _said(relations: list[Relation]) -> str:
    return listed(dict.fromkeys(relation.replace("_", " ") for relation in relations))


def _strands(knots: Mapping[Id, Knot], bonds: Bonds, centre: complex) -> Iterator[Strand]:
    def strand(kind: str, one: Knot, other: Knot, title: str) -> Strand:
        middle = (one.at + other.at) / 2
        inward = complex(centre.real - middle.real, 0.3 * (centre.imag - middle.imag))
        bend = middle + inward * min(0.8, 0.55 * abs(one.at - other.at) / (abs(inward) + 1))
        start, end = (at + 15 * (bend - at) / abs(bend - at) for at in (one.at, other.at))
        return Strand(kind, start, bend, end, title)

    for character, tied in bonds.items():
        for id, how in tied.items():
            one, other = knots[character], knots[id]
            kind = "grudge" if set(how) & set(_HOSTILE) else "tie"
            yield strand(kind, one, other, f"{other.name}: {_said(how)} of {one.name}")
    opposed = {id: knot.faction.opposed_by for id, knot in knots.items() if knot.faction}
    for id, opponents in opposed.items():
        for opponent in filter(opposed.__contains__, opponents):
            one, other = knots[opponent], knots[id]
            if id not in opposed[opponent]:
                yield strand("opposes", one, other, f"{one.name} opposes {other.name}")
            elif (one.at.imag, one.side) < (other.at.imag, other.side):
                yield strand("feud", one, other, f"{one.name} and {other.name} oppose each other")
