"""An Edge character to play with, and a table to play at in memory."""

from awen_core.campaign.campaigns import StartCampaign
from awen_core.campaign.game import Game
from awen_core.campaign.players import AddPlayer
from awen_core.campaign.viewers import GUIDE, Role, Viewer
from awen_core.edge.character import EdgeCharacter
from awen_core.games import COMMANDS

STARTING = {"endurance": 4, "ego": 3, "focus": 2, "resources": 3, "willpower": 3}
_BY_NAME = {command.mutation(): command for command in COMMANDS}


class EdgeGame(Game):
    """Isaude is played by `player`, and Corvin by `rival`."""

    def __init__(self, dice):
        super().__init__(StartCampaign(name="The Glass Coast", ruleset="edge"), dice)
        self.player, self.rival = (
            Viewer(Role.PLAYER, self.run(AddPlayer(name=name)).id) for name in ("North", "South")
        )
        self.isaude = self.add("Isaude", self.player, search_questions=["Who profits?"])
        self.corvin = self.add("Corvin", self.rival)

    def do(self, mutation, by=GUIDE, **fields):
        return self.run(_BY_NAME[mutation](**fields), by).view(self.table(by))

    def add(self, name, by=GUIDE, **fields):
        return self.do("edgeCreateCharacter", by, name=name, **STARTING | fields).id

    def act(self, mutation, **fields):
        return self.do(mutation, self.player, character=self.isaude, **fields)

    def correct(self, id=None, **fields):
        return self.do("edgeCorrectCharacter", id=id or self.isaude, **fields)

    def sheet(self, id=None):
        return self.find(EdgeCharacter, id or self.isaude)

    def hit(self, amount, attribute="endurance"):
        return self.do("edgeDealHarm", character=self.isaude, attribute=attribute, amount=amount).id

    def suffer(self, amount, attribute="endurance", **choices):
        self.do("edgeSettleHarm", harm=self.hit(amount, attribute), **choices)
        return self.sheet()

    def undo(self):
        self.do("undo", revision=self.revision)
