"""Small tables with as many boons, limits and circumstances in play as a seed can bring."""

from random import Random

from awen_core.campaign.campaigns import StartCampaign
from awen_core.campaign.game import Game
from awen_core.catalog.catalog import book
from awen_core.characters.character import Character
from awen_core.injuries.curses import Curse
from awen_core.injuries.series import out_for
from awen_core.projects.environment import SetCondition
from harness.dice import LoadedDice
from tests.support.play import Play

INJURIES = ["Wounded", "Wounded", "Frozen", "Winded", "Convinced of the Crown", "Out of Favor"]
CIRCUMSTANCES = ["unhurried", "resisting_age", "urged_to_obey", "indirect"]
_FAVOURITES = ["Duellist", "Stonebreaker", "Apothecary", "Ice-fog Walker", "Edgerunner"]


class RandomTable(Play):
    def __init__(self, seed, game=None):
        super().__init__(game or Game(StartCampaign(name="Random"), LoadedDice()))
        self.chance = Random(seed)

    def maybe(self, chance=0.5):
        return self.chance.random() < chance

    def some(self, things, most=None):
        things = list(things)
        return self.chance.sample(things, self.chance.randint(0, min(most or 99, len(things))))

    def anyone(self, name, *praxes):
        """A hero whose first three traits are a kith and two praxes, perhaps with gear."""
        pick = self.chance.choice
        praxes = [*praxes, pick(_FAVOURITES), pick(book().praxes).name][:2]
        traits = [*dict.fromkeys(praxes), pick(["Jotunn", *(kith.name for kith in book().kiths)])]
        hero = self.hero(*traits, name=name)
        for trait in self.sheet(hero).traits:
            if trait.rules.aura and self.maybe(0.8):
                self.raise_aura(hero, trait.name, pick([2, 5]))
        for effect in self.some(["place_die", "boost", "assistant"], 2):
            rating = 1 if effect == "assistant" else pick([1, 2, 4])
            self.give(hero, effect, effect, rating, pick(["one_use", "degrading", "permanent"]))
        return hero

    def traits(self, character):
        return [trait.name for trait in self.sheet(character).traits][:3]

    def unsettle(self, *characters):
        """Perhaps a condition and a curse, each of which may soon run out."""
        pick = self.chance.choice
        if self.maybe():
            lasts = pick([None, "round", "scene"])
            self.do(
                SetCondition, name="Smoke", rating=pick([1, 4]), hostile=self.maybe(), lasts=lasts
            )
        if self.maybe(0.3):
            self.curse(pick(characters), pick([1, 2]), dice=1)

    def curse(self, target, successes, dice=2):
        caster = self.game.find(Character, self.foe(1, name="Hag")).id
        sent = {"familiar": "Abyssal Familiar", "dice": dice, "lasts": out_for(successes)}
        self.game.entities[Curse]["curse"] = Curse(id="curse", caster=caster, target=target, **sent)
