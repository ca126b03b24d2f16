"""Over random play, events agree with the game that made them, whenever they are read."""

from collections import defaultdict

import pytest

from awen_api.base.callers import Caller
from awen_api.context import RequestContext
from awen_api.features.events.feed import events_after
from awen_api.features.events.filters import EventFilter
from awen_api.storage.campaigns import StoredCampaign
from awen_core.campaign.campaigns import StartCampaign
from awen_core.campaign.game import Game
from awen_core.campaign.players import Player
from awen_core.campaign.table import Change
from awen_core.campaign.viewers import GUIDE, Onlooker, Role, Viewer
from awen_core.exchange.exchanges import Exchange
from awen_core.games import game_of
from harness.dice import LoadedDice
from tests.support.evenings import Evening


def identity(item):
    if item.exchange or item.character:
        return item.command, item.exchange, item.side, item.character, item.family
    return item.command, item.draft, item.text, item.options


class WatchedGame(Game):
    """Stores each command too, and notes what each viewer is told and what begins to wait."""

    def __init__(self, service):
        self.service, self.told, self.needs = service, defaultdict(list), defaultdict(set)
        with service.database.writing() as connection:
            StoredCampaign.create(connection, "campaign")
        super().__init__(StartCampaign(name="Random"), LoadedDice())

    def run(self, command, viewer=GUIDE):
        before = self.stored()
        outcome, after = super().run(command, viewer), self.stored()
        changes = [Change(before.get(key), after.get(key)) for key in before | after]
        with self.service.database.writing() as connection:
            campaign = StoredCampaign.open(connection, self.id, lock=True)
            made = [change for change in changes if change.before is not change.after]
            campaign.record(command, made, Caller("id", "Anyone"), viewer.role)
        for each in self.viewers():
            self.watch(each)
        return outcome

    def stored(self):
        return {(kind, id): e for kind, of in self.entities.items() for id, e in of.items()}

    def viewers(self):
        return [GUIDE, *(Viewer(Role.PLAYER, seat.id) for seat in self.all(Player))]

    def watch(self, viewer):
        told, table = self.read(viewer, self.revision - 1), self.table(viewer)
        needs = {identity(item) for item in game_of(table).waiting(table)}
        assert {identity(e.waiting) for e in told if e.waiting} == needs - self.needs[viewer]
        self.needs[viewer] = needs
        self.told[viewer] += told
        common = self.read(onlooker := Onlooker(), self.revision - 1)
        assert viewer.is_guide or viewer.player in onlooker.seats or told == common

    def read(self, viewer, after, first=200):
        with RequestContext(self.service, None, caller=Caller("id", "", self.id, GUIDE)) as context:
            page = events_after(context, str(after), EventFilter(), first, viewer)
        return [*page.events, *(self.read(viewer, page.cursor, first) if page.more else ())]


@pytest.mark.parametrize("seed", range(3))
def test_each_need_is_announced_and_a_late_reader_is_told_the_same(service, seed):
    Evening(seed, game := WatchedGame(service)).play(80)
    rolled = [each.id for each in game.all(Exchange) if each.result]
    for viewer, told in game.told.items():
        since = told[0].revision - 1
        assert game.read(viewer, since, first=23) == told
        rolls = [event.concerns[0].id for event in told if event.type == "exchange.rolled"]
        assert sorted(rolls) == sorted(rolled) != []
