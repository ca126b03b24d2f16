"""Random play, in which the world keeps changing under the open exchanges."""

from collections import Counter
from contextlib import suppress

from awen_core.campaign.viewers import GUIDE, SPECTATOR, Role, Viewer
from awen_core.characters.character import Character
from awen_core.exchange import next_steps
from awen_core.exchange.exchanges import current_exchange, open_exchanges
from awen_core.games import COMMANDS
from awen_core.injuries.series import due_series
from awen_core.projects.projects import Project
from awen_core.projects.rune_duels import RuneDuel
from awen_core.refusals import Refusal
from awen_core.scenes.conditions import Condition
from tests.support.play import healing, injuring, toward
from tests.support.random_tables import CIRCUMSTANCES, INJURIES, RandomTable

BY_NAME = {command.mutation(): command for command in COMMANDS}
LAPSES = ("deleted", "are gone", "abandoned", "finished", "is over", "out of play")


class Evening(RandomTable):
    def __init__(self, seed, game=None):
        super().__init__(seed, game)
        self.cast = [self.anyone(name) for name in ("Hel", "Jif", "Sage")]
        self.cast += [self.foe(2, name="Wolf", threat_hidden=self.maybe(0.3)), self.foe(1)]
        self.bind(self.cast[-1], self.cast[0])
        self.tally = Counter()

    def run(self, mutation, viewer=GUIDE, **fields):
        return self.game.run(BY_NAME[mutation](**fields), viewer)

    def attempt(self, mutation, **fields):
        with suppress(Refusal):
            return self.run(mutation, **fields)

    def any_of(self, kind):
        return self.chance.choice([each.id for each in self.game.all(kind)] or ["none"])

    def declare_something(self):
        pick, who = self.chance.choice, self.chance.choice(self.cast)
        project = self.game.find(Project, self.any_of(Project))
        attack = {"target": pick(self.cast), "stakes": injuring(pick(INJURIES))}
        how = pick(
            [
                attack,
                attack | {"manner": pick(["armed", "unarmed", "bow"])},
                attack | {"circumstances": [pick(CIRCUMSTANCES)]},
                {"target": pick(self.cast), "stakes": healing()},
                {"stakes": toward(project) if project else {}},
                {"stakes": {"outcome": "duel", "duel": self.any_of(RuneDuel)}},
                {},
            ]
        )
        self.attempt("declareExchange", character=who, takes_turn=self.maybe(0.3), **how)
        for due in list(due_series(self.game.table()))[:1]:
            self.attempt("triggerSeries", character=due.character, family=due.family)

    def change_the_world(self):
        pick, who = self.chance.choice, {"character": self.chance.choice(self.cast)}
        gear = pick(["place_die", "boost", "assistant"])
        goal = {"name": "Smoke", "rating": pick([0, 2, 3])}
        work = who | {"threat": 1, "mishap": {"name": "Burned"}}
        mutation, fields = pick(
            [
                (
                    "setCondition",
                    goal | {"rating": pick([1, 4, 5]), "lasts": pick([None, "round"])},
                ),
                ("setCondition", {"name": "Fog", "rating": pick([3, 6]), "hostile": self.maybe()}),
                ("removeCondition", {"id": self.any_of(Condition)}),
                ("handOverGear", who | {"gear": gear, "to": pick(self.cast)}),
                ("removeGear", who | {"gear": gear}),
                ("assist", who | {"calls": ["Raider"]}),
                ("setScene", {"present": self.some(self.cast)}),
                ("endTime", {"span": pick(["round", "round", "conflict", "scene", "day"])}),
                (
                    "setInjuries",
                    who | {"family": {"name": "Wounded"}, "ratings": self.some([1, 2, 9])},
                ),
                ("putOutOfPlay", who | {"span": "round"}),
                ("bringBack", who),
                ("releaseBinding", who),
                ("startConditionProject", work | {"condition": goal, "difficulty": "easy"}),
                ("updateProject", {"id": self.any_of(Project), "threat": pick([1, 3])}),
                ("deleteProject", {"id": self.any_of(Project)}),
                ("startRuneDuel", {"challenger": self.cast[0], "rival": self.cast[1], "target": 3}),
                ("deleteCharacter", {"id": self.cast[2] if self.maybe(0.2) else "none"}),
            ]
        )
        self.attempt(mutation, **fields)

    def viewer_for(self, turn):
        sheet = self.game.find(Character, turn.character)
        return Viewer(Role.PLAYER, sheet.player) if sheet and sheet.player else GUIDE

    def take_an_offered_step(self, id):
        """Nothing here is allowed to be refused."""
        table = self.game.table()
        exchange = current_exchange(table, id)
        exchange.view(self.game.table(SPECTATOR))
        turns, obstacle = (
            list(next_steps.turns(table, exchange)),
            next_steps.obstacle(table, exchange),
        )
        assert turns or obstacle
        if obstacle and any(lapse in obstacle for lapse in LAPSES):
            self.run("cancelExchange", exchange=id)
        elif turns:
            turn = self.chance.choice(turns)
            viewer = self.viewer_for(turn)
            table = self.game.table(viewer)
            seen = next_steps.turns(table, current_exchange(table, id))
            turn = next(each for each in seen if each.side == turn.side)
            step = self.chance.choice([*turn.may, turn.may[0], turn.may[-1]])
            mutation, fields = self.arguments(step, turn, exchange)
            self.run(mutation, viewer, exchange=id, **fields)
            self.tally[mutation] += 1
            self.choose_extras(id, turn)

    def arguments(self, step, turn, exchange):
        hand, dice = {"side": turn.side}, exchange.view(self.game.table())
        dice = getattr(dice, turn.side)
        by_hand = not dice.help and self.maybe(0.3)
        entered = {"faces": self.chance.choices(range(1, 7), k=dice.dice)} if by_hand else None
        responder = {} if exchange.opposition.who else {"threat": 2}
        back = (
            {"stakes": exchange.actor.stakes} if exchange.actor.stakes.harm and self.maybe() else {}
        )
        return {
            "respond_to_exchange": ("respondToExchange", responder | back),
            "call_traits": ("callTraits", hand | {"calls": [call.label for call in turn.best]}),
            "use_gear": ("useGear", hand),
            "take_help": ("takeHelp", hand | {"help": exchange.hand(turn.side).help}),
            "ready_hand": ("readyHand", hand | {"entered": entered}),
            "roll_dice": ("rollDice", {}),
            "allocate": ("allocate", {"placing": self.chance.choice(["low", "high"])}),
        }[step]

    def choose_extras(self, id, turn):
        """Gear and help that may be refused now, or lost later."""
        if "use_gear" in turn.may and self.maybe():
            hand = {"exchange": id, "side": turn.side}
            helper = self.chance.choice(self.cast)
            self.attempt(
                "useGear",
                **hand,
                **self.chance.choice([{"place": "place_die"}, {"boost": "boost"}]),
            )
            for help in ({"gear": "assistant"}, {"creature": helper}, {"ally": helper}):
                self.attempt("takeHelp", help=[help], **hand)

    def play(self, steps):
        for _ in range(steps):
            waiting = open_exchanges(self.game.table())
            if len(waiting) < 2:
                self.declare_something()
            elif self.maybe(0.35):
                self.change_the_world()
            else:
                self.take_an_offered_step(self.chance.choice(waiting).id)
