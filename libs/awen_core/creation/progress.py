"""How far the whole table has got, and where its shared history lies (section 5)."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from operator import itemgetter

from awen_core.campaign.groups import Group
from awen_core.campaign.players import Player
from awen_core.campaign.regions import Place, Region, SiteFields, seen_place
from awen_core.campaign.table import Table
from awen_core.characters.outlines import CharacterOutline
from awen_core.creation.drafts import Draft
from awen_core.creation.guidance import GUIDES_STEPS, Step, Task, blockers, table_tasks
from awen_core.creation.party import Member, affinities_in_play, kiths_in_play, party
from awen_core.creation.table_rules import TableRule, Waivers, in_force
from awen_core.creation.ties import Tie
from awen_core.values import Id, Value

BEGIN = Task(step=Step.START_DRAFT, prompt="Begin a character.")

Holders = defaultdict[str | None, list[tuple[int, Member]]]
"""Those who have each culture or praxis, with their positions in the party."""


class Waiting(Value):
    """Someone the table is waiting on."""

    name: str
    """The player's name, or "The Guide"."""
    player: Id | None = None
    """Their seat. None for the Guide."""
    draft: Id | None = None
    """The draft in question."""
    task: Task
    """The first thing that they have left to do."""


class SharedSite(Value):
    """A site, and the history that the party has there."""

    place: Place
    """Where it is."""
    name: str | None
    """What it is called."""
    characters: tuple[Id, ...]
    """Those with a past there."""
    reasons: tuple[str, ...]
    """Each link between a character and the site."""


class Progress(Value):
    """Where creation stands for the whole table."""

    step: Step | None
    """The earliest step that anyone has left. None once everyone has finished."""
    waiting_on: tuple[Waiting, ...]
    """Everyone with something left to do, furthest behind first."""
    kiths_in_play: tuple[str, ...]
    """The kiths that have been chosen."""
    affinities_in_play: tuple[str, ...]
    """The affinities that have been chosen."""
    waived: tuple[TableRule, ...]
    """The rules that the Guide has waived for everyone."""
    shared_sites: tuple[SharedSite, ...]
    """Sites by how much shared history they carry. The first is the natural place to start."""


def progress(table: Table) -> Progress:
    waiting = sorted(_waiting(table), key=lambda wait: list(Step).index(wait.task.step))
    return Progress(
        step=waiting[0].task.step if waiting else None,
        waiting_on=tuple(waiting),
        kiths_in_play=tuple(kiths_in_play(table)),
        affinities_in_play=tuple(affinities_in_play(table)),
        waived=Waivers.at(table).rules,
        shared_sites=tuple(shared_sites(table)),
    )


def guides_tasks(table: Table) -> list[Task]:
    """What the Guide has left to do before anyone can finish a character."""
    tasks = (task for task in table_tasks(table) if task.step in GUIDES_STEPS)
    return [task for task in tasks if task.rule and in_force(table, task.rule)]


def empty_seats(table: Table) -> list[Player]:
    """Those that have neither a draft nor a character."""
    sheets = (c for c in table.outlines(CharacterOutline) if c.player and c.seen_by(table))
    busy = {d.player for d in table.all(Draft)} | {c.player for c in sheets}
    return [player for player in table.all(Player) if player.id not in busy]


def _waiting(table: Table) -> Iterator[Waiting]:
    drafts = table.all(Draft)
    if drafts or not party(table):
        yield from (Waiting(name="The Guide", task=task) for task in guides_tasks(table))
    for player in empty_seats(table):
        yield Waiting(name=player.name, player=player.id, task=BEGIN)
    for draft in drafts:
        left = blockers(table, draft)
        finish = [] if left else [Task(step=Step.FINISH_DRAFT, prompt="Finish the character.")]
        if tasks := [task for task in left if task.step not in GUIDES_STEPS] or finish:
            seat = table.find(Player, draft.player)
            name, player_id = (seat.name, seat.id) if seat else ("The Guide", None)
            yield Waiting(name=name, player=player_id, draft=draft.id, task=tasks[0])


def shared_sites(table: Table) -> list[SharedSite]:
    """Ranked by how many characters have a past there, and then by how many links they have."""
    members = {member.id: member for member in party(table)}
    tied, holders = _tied_to_places(table, members), _holders(members.values())
    found = []
    for region in table.all(Region):
        for site in region.sites:
            place = Place(region=region.id, marker=site.marker)
            versions = site.versions(table)
            if links := _hub_links(versions, holders) + tied[place]:
                characters = tuple(dict.fromkeys(member.id for member, _ in links))
                reasons = tuple(f"{m.name or 'A draft'}: {why}" for m, why in links)
                name = versions[-1].name
                found.append(
                    SharedSite(place=place, name=name, characters=characters, reasons=reasons)
                )
    return sorted(found, key=lambda site: (-len(site.characters), -len(site.reasons)))


def _holders(members: Iterable[Member]) -> Holders:
    holders: Holders = defaultdict(list)
    for position, member in enumerate(members):
        for name in {member.origins.ancestral_culture, *(trait.name for trait in member.traits)}:
            holders[name].append((position, member))
    return holders


def _hub_links(versions: list[SiteFields], holders: Holders) -> list[tuple[Member, str]]:
    """In the order of the party."""
    names = [name for version in versions for name in version.cultures + version.praxes]
    links = [(position, member, name) for name in names for position, member in holders[name]]
    return [(member, f"hub of {name}") for _, member, name in sorted(links, key=itemgetter(0))]


def _tied_to_places(
    table: Table, members: dict[Id, Member]
) -> defaultdict[Place | None, list[tuple[Member, str]]]:
    tied = defaultdict[Place | None, list[tuple[Member, str]]](list)
    for tie in table.visible(Tie):
        group = table.seen(Group, tie.group)
        whom = group.name if group else tie.trait
        why = tie.relation.replace("_", " ") + (f" ({whom})" if whom else "")
        place = seen_place(table, tie.place or (group.place if group else None))
        tied[place] += [
            (members[id], why) for id in (tie.character, tie.other_character) if id in members
        ]
    return tied
