"""Campaigns at the stated limits, or a share of them, in memory or as an export to import.

    python -m harness.large_campaigns awen --share 0.1 > campaign.json

Commands make a few of each thing, and the rest are copies. One in ten of whatever can be hidden is.
Each kind stops two short of its limit, so that commands can still add to it.
"""

import argparse
import sys
from itertools import cycle

from awen_core.campaign.campaigns import StartCampaign
from awen_core.campaign.game import Game
from awen_core.campaign.table import Table
from awen_core.campaign.viewers import GUIDE
from awen_core.exchange.exchanges import MAX_OPEN
from awen_core.games import COMMANDS, ENTITIES
from harness.dice import LoadedDice

_COMMANDS = {command.mutation(): command for command in COMMANDS}
_SENTENCE = "They quarrelled over the tolls one hard winter, and neither has forgotten it."
_UNLIMITED = 2000  # Of the kinds that have no limit.


class LargeCampaign(Game):
    """A game whose ids have the form of the service's, which an import needs."""

    def __init__(self, ruleset, share):
        self.share = share
        super().__init__(StartCampaign(name="The Long Road", ruleset=ruleset), LoadedDice())

    def table(self, viewer=GUIDE):
        return Table(self, viewer, self.dice, self._new_id)

    def do(self, mutation, viewer=GUIDE, **fields):
        return self.run(_COMMANDS[mutation].model_validate(fields), viewer)

    def every(self, kind):
        return self.all(ENTITIES[kind])

    def ids(self, kind):
        return [entity.id for entity in self.every(kind)]

    def fill(self, kind, changes=lambda number: {}, limit=None):
        """Copy the entities of a kind until there are enough. `changes` tells the copies apart."""
        model, originals = ENTITIES[kind], self.every(kind)
        limit = limit or model.limit or _UNLIMITED
        numbers = range(len(originals), min(round(limit * self.share), limit - 2))
        first = max(original.ordinal for original in originals)
        for number, original in zip(numbers, cycle(originals)):
            own = {"id": self._new_id(), "ordinal": first + number}
            if "name" in model.model_fields:
                own["name"] = f"{original.name} {number}"
            if "hidden" in model.model_fields:
                own["hidden"] = number % 10 == 9
            self.entities[model][own["id"]] = original.but(**own | changes(number))

    def export(self):
        """The bytes of an export, with no history."""
        records = []
        for kind, entities in self.entities.items():
            for entity in entities.values():
                stored = entity.but(id=f"{0:020x}") if entity.id == self.id else entity
                records.append(f'{{"kind":"{kind.kind}","data":{stored.model_dump_json()}}}')
        head = '"format":"awen","version":1,"scope":"campaign"'
        return f'{{{head},"entities":[{",".join(records)}],"history":[]}}'.encode()

    def _new_id(self):
        return f"{next(self._serials):020x}"


def awen_campaign(share=1.0):
    game = LargeCampaign("awen", share)
    game.do("createRandomWorld", seed=1, characters=4)
    seats = _fill_shared(game)
    heroes = game.ids("character")
    for hero, seat in zip(heroes, cycle(seats)):
        game.do("assignCharacter", id=hero, player=seat)
    _start_play(game, *heroes)
    _start_power_play(game, heroes[0])
    draft = game.do("startDraft", name="Newcomer").id
    game.do("chooseKith", draft=draft, kith="Jotunn")

    wounded = game.every("character")[-1].injuries
    game.fill(
        "character",
        lambda n: {
            "player": seats[n % len(seats)] if n % 10 == 0 else None,
            "injuries": wounded if n % 4 == 0 else (),
        },
    )
    game.fill("group")
    people, groups = game.ids("character"), game.ids("group")
    game.fill("tie", lambda n: _tie(n, people, groups))
    unused = iter(people[len(heroes) :])
    game.fill("story", lambda n: {"id": next(unused)}, limit=ENTITIES["character"].limit)
    game.fill("project", lambda n: {"character": people[n % len(people)]})
    game.fill("condition", lambda n: {"rating": n % 10 + 1, "hostile": n % 20 == 0})
    game.fill("exchange", limit=MAX_OPEN)
    for kind in ("draft", "rune duel", "power play"):
        game.fill(kind)
    [scene] = game.every("scene")
    game.entities[type(scene)][scene.id] = scene.but(open_exchanges=game.ids("exchange"))
    return game


def edge_campaign(share=1.0):
    game = LargeCampaign("edge", share)
    game.do("createRegion", name="The Marches")
    seats = _fill_shared(game)
    tracks = dict.fromkeys(("endurance", "ego", "focus", "resources", "willpower"), 5)
    hero = game.do("edgeCreateCharacter", name="Wren", player=seats[0], **tracks).id
    game.do("edgeCreateClock", name="The siege", size=8)
    game.do("edgeTakeRisk", character=hero, position="daring", entered=9)
    game.do("edgeDealHarm", character=hero, attribute="ego", amount=5)
    game.fill("edge character", lambda n: {"player": None, "pending_harm": ()})
    people = game.ids("edge character")
    for kind in ("edge clock", "edge roll"):
        game.fill(kind, lambda n: {"character": people[n % len(people)]})
    game.fill("edge harm", lambda n: {"character": people[n % len(people)], "stage": "settled"})
    return game


def _fill_shared(game):
    """What both games have. Gives the seats."""
    game.do("addPlayer", name="Player")
    game.do("createFaction", name="The Tollmen", agenda=_SENTENCE)
    game.do("createNote", name="Rumour", text=_SENTENCE)
    game.fill("region", lambda n: {"neighbours": ()})
    for kind in ("player", "faction", "note"):
        game.fill(kind)
    return game.ids("player")


def _start_play(game, hero, rival, _, victim):
    game.do("setInjuries", character=victim, family={"name": "Wounded"}, ratings=[1, 2, 3, 4])
    game.do("setCondition", name="Fog", rating=2)
    game.do("startProject", character=hero, name="A longship", target=20, threat=2)
    game.do("startRuneDuel", challenger=hero, rival=rival, target=5)
    exchange = game.do("declareExchange", character=hero, target=rival).id
    game.do("respondToExchange", exchange=exchange, calls=["Fog"])
    game.do("callTraits", exchange=exchange, side="actor", calls=["Fog"])


def _start_power_play(game, hero):
    play = game.do("createPowerPlay", title="The Toll War", deed=_SENTENCE).id
    for name in ("The Ferrymen", "The Salters", "The Watch"):
        game.do("setPowerPlayFaction", id=play, name=name, agenda=_SENTENCE)
    game.do("setPowerPlayVisitor", id=play, character=hero, who="A ferryman", want=_SENTENCE)
    game.do("revealPowerPlay", id=play, parts=[{"section": "title"}, {"section": "deed"}])


def _tie(number, people, groups):
    """Every other tie is to a group, and the rest are to another character."""
    to_group = number % 2
    return {
        "character": people[number % len(people)],
        "group": groups[number // 2 % len(groups)] if to_group else None,
        "other_character": None if to_group else people[(number + 1) % len(people)],
        "trait": None,
        "question": None,
    }


CAMPAIGNS = {"awen": awen_campaign, "edge": edge_campaign}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Write the export of a large campaign.")
    parser.add_argument("game", choices=CAMPAIGNS)
    parser.add_argument("--share", type=float, default=1.0, help="of each limit")
    arguments = parser.parse_args()
    sys.stdout.buffer.write(CAMPAIGNS[arguments.game](arguments.share).export())
