"""The party: every draft, and the players' finished characters."""

from awen_core.campaign.table import Table, remembered
from awen_core.characters.character import Character, played
from awen_core.characters.outlines import CharacterOutline
from awen_core.characters.traits import TraitKind, first_of
from awen_core.creation.drafts import Draft, require_own_draft
from awen_core.creation.sheets import affinities_of
from awen_core.values import Id

Member = Draft | Character


@remembered(Character, Draft)
def party(table: Table) -> list[Member]:
    """Once any player has a character or a draft, the Guide's finished sheets are bystanders.

    Hidden characters are left out for everyone, so that no rule can give one away.
    """
    drafts = table.all(Draft)
    in_sight = [each for each in table.outlines(CharacterOutline) if not each.hidden]
    finished = _with_traits(table, [each.id for each in in_sight if each.player])
    if not (finished or any(draft.player for draft in drafts)):
        finished = _with_traits(table, [each.id for each in in_sight])
    return [*finished, *drafts]


def _with_traits(table: Table, ids: list[Id]) -> list[Character]:
    return [character for character in table.several(Character, ids) if character.traits]


def seen_member(table: Table, id: str | None) -> Member | None:
    return table.seen(Character, id) or table.seen(Draft, id)


def member(table: Table, id: str) -> Member:
    """A character, finished or not."""
    return table.seen(Draft, id) or table.get(Character, id)


def require_own_member(table: Table, id: str) -> Member:
    return require_own_draft(table, id) if table.seen(Draft, id) else played(table, id)


def affinities_held(holder: Member) -> list[str]:
    return list(holder.affinities) if isinstance(holder, Draft) else affinities_of(holder.traits)


def kiths_in_play(table: Table, apart_from: str | None = None) -> list[str]:
    """Only the kiths that players have chosen matter to the game (section 2)."""
    kiths = (kith for id, kith in _kiths(table).items() if id != apart_from)
    return [kith for kith in dict.fromkeys(kiths) if kith]


@remembered(Character, Draft)
def _kiths(table: Table) -> dict[Id, str | None]:
    return {member.id: first_of(TraitKind.KITH, member.traits) for member in party(table)}


@remembered(Character, Draft)
def affinities_in_play(table: Table) -> list[str]:
    return list(dict.fromkeys(name for m in party(table) for name in affinities_held(m)))
