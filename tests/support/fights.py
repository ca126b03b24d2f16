"""A fight with marked opponents, played through the API by people who do what they are asked."""

from collections import Counter

WOUND = {"outcome": "injure", "injury": {"name": "Wounded"}}
HAND = {"calls": ["Jotunn", "Raider", "Seafarers"], "any_order": True}
_OF_A_FIGHT = [
    "playRound",
    "declareExchange",
    "respondToExchange",
    "callTraits",
    "rollDice",
    "allocate",
]


class Fight:
    """`sent` counts the commands of each kind, by round and by the hero whose player sent them."""

    def __init__(self, guide, heroes, threats):
        self.guide, self.players, self.sent = guide, {}, Counter()
        for name in heroes:
            player = guide.invite("PLAYER", name)
            self.players[player.add_character(name)] = player
        wolf = {"name": "Wolf", "tactics": {}}
        self.foes = [guide.command("createOpponent", threat=n, **wolf)["id"] for n in threats]
        guide.command("setScene", present=[*self.players, *self.foes])
        self.round = 1

    def needs(self, hero=None):
        waiting = self.players.get(hero, self.guide).read("me")["waiting"]
        return [item for item in waiting if item["command"] in _OF_A_FIGHT]

    def standing(self):
        """The heroes and the foes who are still in the fight."""
        found = self.guide.campaign("scene { round characters { id outOfPlay { span } } }")["scene"]
        self.round = found["round"]
        ids = [each["id"] for each in found["characters"] if not each["outOfPlay"]]
        return [id for id in ids if id in self.players], [id for id in ids if id in self.foes]

    def send(self, hero, command, **body):
        self.sent[self.round, hero, command] += 1
        return self.players.get(hero, self.guide).command(command, **body)

    def answer(self, hero, item, foe):
        exchange = {"exchange": item["exchange"]}
        body = {
            "playRound": {},
            "declareExchange": {"character": hero, "target": foe, "stakes": WOUND, "hand": HAND},
            "respondToExchange": exchange | {"stakes": WOUND, "hand": HAND},
            "callTraits": exchange | HAND,
            "rollDice": exchange,
            "allocate": exchange | {"placing": "low"},
        }
        return self.send(hero, item["command"], **body[item["command"]])

    def steps(self):
        """Plays to the end. Gives each step's sender, command and reply."""
        while all(sides := self.standing()):
            needed = ((hero, item) for hero in (None, *sides[0]) for item in self.needs(hero))
            hero, item = next(needed)
            yield hero, item["command"], self.answer(hero, item, sides[1][0])
