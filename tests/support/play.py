"""A table for tests of play. Characters are ids, dice are digits, and answers are views."""

import pytest

from awen_core.campaign.players import AddPlayer
from awen_core.campaign.viewers import GUIDE, Role, Viewer
from awen_core.catalog.catalog import book
from awen_core.characters.character import Character
from awen_core.characters.outfitting import GrantGear
from awen_core.characters.traits import trait_named
from awen_core.creation.characters import CreateCharacter, CreateOpponent
from awen_core.exchange import next_steps
from awen_core.exchange.commands.assisting import Assist
from awen_core.exchange.commands.opening import DeclareExchange, RespondToExchange
from awen_core.exchange.exchanges import Exchange
from awen_core.exchange.hands.refreshing import refresh
from awen_core.exchange.one_step import RollExchange
from awen_core.injuries.corrections import SetInjuries
from awen_core.passing_time import EndTime
from awen_core.projects.projects import UpdateProject
from awen_core.projects.starting import StartSigil
from awen_core.refusals import AgainstTheRules
from harness.sheets import rated

_SPARE_VOCATIONS = ["Raider", "Hunter", "Rebel", "Spy", "Elect", "Bravo", "Cultist"]


def injuring(name="Wounded", **more):
    return {"outcome": "injure", "injury": {"name": name, **more}}


STRIKING_BACK = {"stakes": injuring()}


def healing(name="Wounded"):
    return {"outcome": "heal", "injury": {"name": name}}


def toward(project):
    return {"outcome": "progress", "project": project.id}


def refused(words, kind=AgainstTheRules):
    return pytest.raises(kind, match=words)


def _ten_traits(wanted):
    """A legal sheet that begins with the wanted traits. No spare one has a boon unless called."""
    traits = [trait_named(name, book()) for name in wanted]
    kinds, affinities = {t.kind for t in traits}, {t.affinity for t in traits} - {None}
    spare = [n for k, n in (("kith", "Striga"), ("culture", "Seafarers")) if k not in kinds]
    praxes = {"Game of Runes": "Court-Scribe", "Alchemy": "Apothecary"}
    spare += [name for a, name in praxes.items() if a not in affinities][: 2 - len(affinities)]
    return rated(", ".join(list(dict.fromkeys([*wanted, *spare, *_SPARE_VOCATIONS]))[:10]))


class Play:
    """`by` is the character whose player acts or looks. Without it, the Guide does."""

    def __init__(self, game):
        self.game = game

    def table(self, by=None):
        return self.game.table(self._viewer(by))

    def _viewer(self, by):
        return Viewer(Role.PLAYER, self.game.find(Character, by).player) if by else GUIDE

    def do(self, command, *dice, by=None, **fields):
        """Dice fall in this order: the actor's hand, their helpers, then the opposition's."""
        self.game.dice.faces.clear()
        self.game.dice.load(*dice)
        outcome = self.game.run(command(**fields), self._viewer(by))
        assert not self.game.dice.faces, "fewer dice were rolled than the test expected"
        return outcome.view(self.table(by))

    def hero(self, *traits, name="Hel", **more):
        """Someone with a player of their own. The traits are rated 4, 3, 3, 2, 2, 2, in order."""
        seat = self.do(AddPlayer, name=f"{name}'s player").id
        ten = _ten_traits(traits or ["Raider", "Hunter", "Rebel"])
        return self.do(CreateCharacter, name=name, traits=ten, player=seat, **more).id

    def foe(self, threat, name="Troll", **more):
        return self.do(CreateOpponent, name=name, threat=threat, **more).id

    def roll(self, character, calls, *dice, **more):
        """A one-step exchange. Unless something else opposes it, the last dice are a threat's."""
        outcome = more.get("stakes", {}).get("outcome")
        if "target" not in more and outcome not in ("heal", "progress", "duel"):
            more.setdefault("threat", len(str(dice[-1])) if dice else 1)
        return self.do(RollExchange, *dice, character=character, calls=calls, **more)

    def attack(self, character, calls, target, *dice, **more):
        return self.roll(character, calls, *dice, target=target, **{"stakes": injuring(), **more})

    def assist(self, character, calls, *dice, **more):
        return self.do(Assist, *dice, character=character, calls=calls, **more)

    def declare(self, character, **more):
        return self.do(DeclareExchange, character=character, **more).id

    def against(self, character, threat, **more):
        """An open exchange, to which the Guide has responded with a threat."""
        exchange = self.declare(character, **more)
        return self.do(RespondToExchange, exchange=exchange, threat=threat).id

    def give(self, character, name, effect, rating, durability="one_use", **more):
        spec = {"effect": effect, "durability": durability, "rating": rating, **more}
        self.do(GrantGear, character=character, name=name, **spec)

    def hurt(self, character, *ratings, name="Wounded", type=None, **more):
        family = {"name": name, "type": type}
        self.do(SetInjuries, character=character, family=family, ratings=ratings, **more)

    def bind(self, creature, binder):
        self.hurt(creature, *range(1, 11), name="Binding", binder=binder)

    def raise_aura(self, sigilite, praxis, rating):
        sigil = self.do(StartSigil, character=sigilite, praxis=praxis, rating=rating, threat=1)
        self.do(UpdateProject, id=sigil.id, progress=sigil.target)

    def end(self, *spans):
        return [self.do(EndTime, span=span) for span in spans][-1]

    def sheet(self, character, by=None):
        return self.look(Character, character, by)

    def look(self, kind, id, by=None):
        return self.table(by).get(kind, id).view(self.table(by))

    def injuries(self, character):
        return {family.name: family.ratings for family in self.sheet(character).injuries}

    def gear(self, character):
        return {gear.name: gear.rating for gear in self.sheet(character).gear}

    def prospect(self, question, exchange, by=None):
        return question(self.table(by), refresh(self.table(by), self.game.find(Exchange, exchange)))

    def turns(self, exchange, by=None):
        return {turn.side: turn for turn in self.prospect(next_steps.turns, exchange, by)}

    def all_about(self, exchange, by=None):
        """Everything that someone can read about an exchange, as text."""
        asked = next_steps.obstacle, next_steps.odds, next_steps.room
        answers = [self.prospect(question, exchange, by) for question in asked]
        return repr([self.look(Exchange, exchange, by), self.turns(exchange, by), *answers])
