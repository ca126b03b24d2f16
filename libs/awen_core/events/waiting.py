"""The part of what is waiting that some changes can have affected."""

from collections.abc import Iterator, Sequence

from awen_core.campaign.campaigns import Campaign
from awen_core.campaign.groups import Group
from awen_core.campaign.players import Player
from awen_core.campaign.regions import Region
from awen_core.campaign.table import Change, Table
from awen_core.campaign.waiting import WaitingItem
from awen_core.catalog.homebrew import Homebrew
from awen_core.characters.character import Character
from awen_core.creation.drafts import Draft
from awen_core.creation.questions import Story
from awen_core.creation.table_rules import Waivers
from awen_core.creation.ties import Tie
from awen_core.creation.waiting import waiting_in_creation
from awen_core.exchange.exchanges import Exchange, following_changes
from awen_core.exchange.waiting import waiting_in_exchange, waiting_on_series
from awen_core.injuries.series import due_series, series_due_from
from awen_core.scenes.conditions import Condition

_CREATION = {Campaign, Player, Region, Group, Draft, Story, Tie, Homebrew, Waivers}


def waiting_after(table: Table, changes: Sequence[Change]) -> Iterator[WaitingItem]:
    kinds = {type(change.entity) for change in changes}
    changed = table.several(Exchange, [c.entity.id for c in changes if type(c.entity) is Exchange])
    for exchange in {each.id: each for each in changed + following_changes(table, kinds)}.values():
        if exchange.stage.is_open and exchange.seen_by(table):
            yield from waiting_in_exchange(table, exchange.id)
    if table.viewer.is_guide:
        bearers = table.several(Character, _bearers(changes))
        due = due_series(table) if Condition in kinds else series_due_from(table, bearers)
        yield from waiting_on_series(table, due)
    if kinds & _CREATION or any(map(_may_empty_a_seat, changes)):
        yield from waiting_in_creation(table)


def _bearers(changes: Sequence[Change]) -> list[str]:
    """Those whose sheets have changed, and those whose series is being rolled."""
    entities = [change.entity for change in changes]
    rolled = (e.actor.who for e in entities if isinstance(e, Exchange) and e.actor.family)
    sheets = (entity for entity in entities if isinstance(entity, Character))
    return list(dict.fromkeys(each.id for each in (*sheets, *rolled) if each))


def _may_empty_a_seat(change: Change) -> bool:
    before, after = change.before, change.after
    if not isinstance(before, Character):
        return False
    return not isinstance(after, Character) or before.player != after.player
