"""However the table meddles, a fight with marked opponents has a next step, and ends."""

from contextlib import suppress
from random import Random

import pytest

from awen_core.campaign.campaigns import StartCampaign
from awen_core.campaign.game import Game
from awen_core.campaign.players import AddPlayer
from awen_core.campaign.undo import Undo
from awen_core.campaign.viewers import GUIDE, Role, Viewer
from awen_core.characters.character import Character
from awen_core.characters.outfitting import GrantGear
from awen_core.characters.tactics import Decision, Manner, Placing
from awen_core.creation.characters import CreateOpponent, UpdateCharacter
from awen_core.creation.random_characters import CreateRandomCharacter
from awen_core.dice import RandomDice
from awen_core.exchange.commands.opening import DeclareExchange, RespondToExchange, TriggerSeries
from awen_core.exchange.commands.steps import Allocate, CancelExchange, ReadyHand, RollDice
from awen_core.exchange.exchanges import current_exchange, open_exchanges
from awen_core.exchange.next_steps import turns
from awen_core.games.awen import AWEN
from awen_core.injuries.corrections import BringBack, PutOutOfPlay
from awen_core.passing_time import EndTime
from awen_core.projects.environment import SetCondition
from awen_core.refusals import Refusal
from awen_core.scenes.scene import Scene, SetScene
from awen_core.tactics.exchanges import next_step
from awen_core.tactics.moves import opponents_moves
from awen_core.tactics.rounds import FinishRound, PlayRound
from tests.support.play import injuring

MOST_STEPS = 1500


class RandomFight:
    def __init__(self, seed):
        self.chance = chance = Random(seed)
        self.game = Game(StartCampaign(name="Random"), RandomDice(chance), opponents_moves)
        self.viewers = [GUIDE]
        self.party = [self.hero() for _ in range(chance.randint(1, 3))]
        self.foes = [self.foe() for _ in range(chance.randint(1, 3))]
        self.game.run(SetScene(present=[*self.party, *self.foes]))

    def hero(self):
        seat = self.game.run(AddPlayer(name=f"Seat {len(self.viewers)}")).id
        self.viewers.append(Viewer(Role.PLAYER, seat))
        return self.game.run(CreateRandomCharacter(seed=self.number(), player=seat)).id

    def foe(self):
        if self.chance.random() < 0.6:
            secrets = {"hidden": self.rarely(), "threat_hidden": self.rarely()}
            made = CreateOpponent(name="Foe", threat=self.chance.randint(1, 6), **secrets)
        else:
            made = CreateRandomCharacter(seed=self.number())
        id = self.game.run(made).id
        effect = self.chance.choice(["place_die", "boost", "assistant", "trait"])
        gear = {"name": "Kit", "effect": effect, "durability": "one_use", "rating": 3}
        self.game.run(
            GrantGear(character=id, preparation="flask" if effect == "trait" else None, **gear)
        )
        self.game.run(self.marking(id))
        return id

    def number(self):
        return self.chance.randrange(10**6)

    def rarely(self):
        return self.chance.random() < 0.15

    def marking(self, id):
        tactics = {
            "calls": [trait.name for trait in self.game.find(Character, id).traits],
            "manner": self.chance.choice([None, *Manner]),
            "placing": self.chance.choice([Placing.LOW, Placing.HIGH]),
            "left_to_guide": [each for each in Decision if self.rarely()],
            **{flag: self.chance.random() < 0.5 for flag in ("focuses", "strikes_back", "yields")},
        }
        return UpdateCharacter(id=id, tactics=tactics)

    def standing(self, side):
        present = Scene.at(self.game.table()).present
        return [
            id for id in side if id in present and not self.game.find(Character, id).out_of_play
        ]

    def meddle(self):
        anyone, foe = self.chance.choice(self.party + self.foes), self.chance.choice(self.foes)
        commands = [
            Undo(revision=self.game.revision),
            self.marking(foe),
            PutOutOfPlay(character=anyone, span="round"),
            BringBack(character=anyone),
            SetCondition(name="Smoke", rating=self.chance.randint(1, 8), hostile=True),
            EndTime(span="round"),
            FinishRound(),
            PlayRound(),
            *(CancelExchange(exchange=each.id) for each in open_exchanges(self.game.table())),
        ]
        with suppress(Refusal):
            self.game.run(self.chance.choice(commands))

    def needs(self):
        for viewer in self.viewers:
            items = AWEN.waiting(self.game.table(viewer))
            yield from (
                (viewer, i) for i in items if i.exchange or "Round" in i.command or i.character
            )

    def answer(self, viewer, item):
        exchange, table = {"exchange": item.exchange}, self.game.table(viewer)
        match item.command:
            case "playRound":
                return PlayRound()
            case "triggerSeries":
                return TriggerSeries(character=item.character, family=item.family)
            case "declareExchange":
                enemies = self.standing(self.foes if item.character in self.party else self.party)
                seen = table.known(Character, enemies)
                aim = {"target": self.chance.choice(seen), "stakes": injuring()} if seen else {}
                return DeclareExchange(character=item.character, **aim)
            case "respondToExchange" if item.character:
                return RespondToExchange(stakes=injuring(), **exchange)
            case "respondToExchange":
                return RespondToExchange(threat=1, **exchange)
            case "callTraits" | "readyHand":
                sides = turns(table, current_exchange(table, item.exchange))
                best = next(turn.best for turn in sides if turn.side == item.side)
                hand = {"calls": [call.id or call.label for call in best]}
                return ReadyHand(side=item.side, hand=hand, **exchange)
            case "allocate":
                return Allocate(placing="low", **exchange)
        return {"rollDice": RollDice, "cancelExchange": CancelExchange}[item.command](**exchange)

    def is_over(self):
        return not (self.standing(self.party) and self.standing(self.foes))


@pytest.mark.parametrize("seed", [*range(10), 15, 37])
def test_there_is_always_a_next_step_that_is_accepted_until_the_fight_ends(seed):
    fight = RandomFight(seed)
    for _ in range(MOST_STEPS):
        if fight.is_over():
            return
        if needs := list(fight.needs()):
            viewer, item = fight.chance.choice(needs)
            fight.game.run(fight.answer(viewer, item), viewer)
        else:  # No opponent attacks by itself, so nothing asks the Guide to begin the round.
            scene = Scene.at(fight.game.table())
            assert not scene.playing
            assert not open_exchanges(fight.game.table())
            fight.game.run(PlayRound())
        table = fight.game.table()
        assert not any(next_step(table, each.id) for each in open_exchanges(table))
        if fight.rarely() and fight.game.last_action().command != "setScene":
            fight.meddle()
    pytest.fail("The fight did not end.")
