"""Random commands never break an invariant, and undo takes every one of them back."""

from collections import Counter
from contextlib import suppress
from random import Random

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from awen_core.campaign.campaigns import StartCampaign
from awen_core.campaign.game import Game
from awen_core.campaign.undo import Undo
from awen_core.campaign.viewers import GUIDE, SPECTATOR
from awen_core.characters.character import Character
from awen_core.dice import RandomDice
from awen_core.exchange import next_steps
from awen_core.exchange.exchanges import Exchange, open_exchanges
from awen_core.exchange.resolving.comparison import compare
from awen_core.games import COMMANDS
from awen_core.injuries.series import due_series
from awen_core.projects.projects import Project
from awen_core.projects.rune_duels import RuneDuel
from awen_core.refusals import Refusal

BY_NAME = {command.mutation(): command for command in COMMANDS}
ACCEPTED = Counter()


class Evening(RuleBasedStateMachine):
    @initialize(seed=st.integers(0, 10**6))
    def gather_round(self, seed):
        self.chance = Random(seed)
        self.game = Game(StartCampaign(name="Random"), RandomDice(self.chance))
        self.cast = [self.do("createRandomCharacter", seed=seed + n).id for n in range(3)]
        self.cast.append(self.do("createOpponent", name="Wolf", threat=2).id)
        self.history = []
        self.rolls = {}

    def do(self, mutation, **fields):
        outcome = self.game.run(BY_NAME[mutation](**fields))
        ACCEPTED[mutation] += 1
        return outcome

    def attempt(self, mutation, **fields):
        before, last = self.snapshot(), self.game.last_action()
        with suppress(Refusal):
            self.do(mutation, **fields)
        if self.game.last_action() is last:
            assert self.snapshot() == before
        else:
            self.history.append(before)

    def snapshot(self):
        """Everything but revisions, and but exchanges, of which undone rolls stay on record."""
        kinds = (kind for kind in self.game.entities if kind is not Exchange)
        return {
            (k, e.id): e.but(revision=0, public_revision=None)
            for k in kinds
            for e in self.game.all(k)
        }

    def anyone(self):
        return self.chance.choice(self.cast)

    def some(self, things):
        return self.chance.sample(things, self.chance.randint(0, len(things)))

    @rule()
    def act(self):
        pick, wound = self.chance.choice, {"name": self.chance.choice(["Wounded", "Winded"])}
        target, stakes = (
            self.anyone(),
            {"outcome": pick(["injure"] * 3 + ["heal"]), "injury": wound},
        )
        if running := self.some([*self.game.all(Project), *self.game.all(RuneDuel)]):
            field, outcome = (
                ("project", "progress") if isinstance(running[0], Project) else ("duel", "duel")
            )
            if self.chance.random() < 0.4:
                target, stakes = None, {"outcome": outcome, field: running[0].id}
        self.attempt("declareExchange", character=self.anyone(), target=target, stakes=stakes)
        for _ in range(self.chance.randint(0, 12)):
            self.carry_on()

    @rule()
    def carry_on(self):
        """Take a step that an open exchange says can be taken."""
        table = self.game.table()
        turns = [(e, turn) for e in open_exchanges(table) for turn in next_steps.turns(table, e)]
        if not turns:
            return
        exchange, turn = self.chance.choice(turns)
        sheet = self.game.find(Character, turn.character)
        gear = {item.effect: item.id for item in sheet.gear} if sheet else {}
        hand, wound = {"side": turn.side}, {"outcome": "injure", "injury": {"name": "Wounded"}}
        mutation, fields = {
            "respond_to_exchange": ("respondToExchange", {"stakes": wound}),
            "call_traits": ("callTraits", hand | {"calls": [call.label for call in turn.best]}),
            "use_gear": (
                "useGear",
                hand | {"place": gear.get("place_die"), "boost": gear.get("boost")},
            ),
            "take_help": ("takeHelp", hand | {"help": [{"ally": self.anyone()}]}),
            "ready_hand": ("readyHand", hand),
            "roll_dice": ("rollDice", {}),
            "allocate": ("allocate", {"placing": self.chance.choice(["low", "high"])}),
        }[self.chance.choice([*turn.may, turn.may[0], turn.may[-1]])]
        self.attempt(mutation, exchange=exchange.id, **fields)

    @rule()
    def do_something_else(self):
        pick, who = self.chance.choice, {"character": self.anyone()}
        gear = {"name": "Thing", "effect": pick(["place_die", "boost"]), "rating": pick([1, 2, 3])}
        gear["durability"] = pick(["one_use", "degrading"])
        traits = [trait.name for trait in self.game.find(Character, who["character"]).traits]
        mutation, fields = pick(
            [
                ("buyGear", who | gear),
                ("handOverGear", who | {"gear": "Thing", "to": self.anyone()}),
                ("assist", who | {"calls": traits[:1]}),
                (
                    "startGearProject",
                    who | {"gear": gear, "threat": 2, "mishap": {"name": "Burned"}},
                ),
                (
                    "startRuneDuel",
                    {"challenger": self.anyone(), "rival": self.anyone(), "target": 4},
                ),
                ("setInjuries", who | {"family": {"name": "Wounded"}, "ratings": [2, 3, 4]}),
                ("setCondition", {"name": "Smoke", "rating": 1, "hostile": True, "lasts": "scene"}),
                ("setScene", {"present": self.some(self.cast)}),
                ("endTime", {"span": pick(["round", "conflict", "scene", "day", "week"])}),
            ]
        )
        self.attempt(mutation, **fields)
        for due in list(due_series(self.game.table()))[:1]:
            self.attempt("triggerSeries", character=due.character, family=due.family)

    @invariant()
    def sheets_are_sound(self):
        for character in self.game.all(Character):
            assert Character.model_validate_json(character.model_dump_json()) == character
            for family in character.injuries:
                assert family.ratings == tuple(sorted(set(family.ratings))) != ()
        gear = [item.id for character in self.game.all(Character) for item in character.gear]
        assert len(set(gear)) == len(gear)
        assert all(0 <= project.progress <= project.target for project in self.game.all(Project))

    @invariant()
    def a_roll_stands_and_follows_from_its_faces(self):
        for exchange in self.game.all(Exchange):
            view = exchange.view(self.game.table(self.chance.choice([GUIDE, SPECTATOR])))
            if view.winner:
                faces = view.actor.faces, view.opposition.faces
                assert self.rolls.setdefault(view.id, faces) == faces
                assert (compare(*faces) > 0) == (view.winner == "actor")
                given = [helper.gives for helper in view.actor.help if helper.gives]
                assert len(set(given)) == len(given)

    def teardown(self):
        for before in reversed(self.history):
            self.game.run(Undo(revision=self.game.revision))
            assert self.snapshot() == before
        left = {exchange.id: exchange.stage for exchange in self.game.all(Exchange)}
        assert left == dict.fromkeys(self.rolls, "undone")


def test_random_play_keeps_its_invariants_and_can_all_be_undone():
    quick = settings(
        max_examples=25, stateful_step_count=30, suppress_health_check=list(HealthCheck)
    )
    run_state_machine_as_test(Evening, settings=quick)
    assert all(ACCEPTED[name] > 5 for name in ("rollDice", "allocate", "assist", "triggerSeries"))
