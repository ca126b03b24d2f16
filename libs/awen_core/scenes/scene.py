"""The scene in progress: who is in it, and whose turn is spent."""

from enum import auto
from typing import Annotated

from pydantic import Field

from awen_core.campaign.entities import Identified, Singleton
from awen_core.campaign.table import Table
from awen_core.campaign.updates import Update
from awen_core.campaign.visibility import GuideOnly, Private, Public
from awen_core.characters.character import Character
from awen_core.refusals import AgainstTheRules
from awen_core.values import Id, Name, Value, Word


class RoundStage(Word):
    """What a round that runs to its end is waiting for: everyone's TURNS, and then the SERIES."""

    TURNS = auto()
    SERIES = auto()


class SceneFields(Value):
    name: Public[Name | None] = None
    """What the table calls it."""
    present: Private[tuple[Id, ...]] = ()
    """The characters in it. Turns are kept only for them."""
    acted: Private[tuple[Id, ...]] = ()
    """Those who have had their turn this round."""
    round: Public[int] = 1
    """The round, counted from the start of the conflict."""
    day: Public[int] = 1
    """The day, counted from the start of the campaign."""
    playing: GuideOnly[RoundStage | None] = None
    """After `playRound` or `finishRound`: how far the round has got. Only the Guide sees this."""


class SceneView(SceneFields, Identified):
    """The scene in progress."""


class Scene(SceneFields, Singleton):
    kind = "scene"

    open_exchanges: Private[tuple[Id, ...]] = ()

    def view(self, table: Table) -> SceneView:
        present, acted = (table.known(Character, ids) for ids in (self.present, self.acted))
        return self.show(SceneView, table.viewer, present=present, acted=acted)

    def includes(self, character: Character) -> bool:
        """While the Guide has named nobody as present, everyone is."""
        return not self.present or character.id in self.present


def check_turn(table: Table, character: Character) -> None:
    if character.id in Scene.at(table).acted:
        raise AgainstTheRules(f"{character.name} has already acted this round.")


def take_turn(table: Table, id: Id) -> None:
    """Spend a character's turn. Dice that they set aside last turn expire (ruling 13)."""
    scene = Scene.at(table)
    if id in scene.present and id not in scene.acted:
        table.put(scene.but(acted=(*scene.acted, id)))
    if character := table.find(Character, id):
        table.put(character.but(set_aside=None))


class SetScene(Update, of=Scene, fields="present name"):
    """Say who is present. From then on each of them acts once a round."""

    present: Annotated[tuple[Id, ...], Field(max_length=500)]
    """Everyone in the scene."""

    def apply(self, table: Table) -> Scene:
        table.expect((Character, id) for id in self.present)
        present = [table.get(Character, id).id for id in dict.fromkeys(self.present)]
        scene = Scene.at(table).but(**self.edits("present"), present=present)
        return table.put(scene if present else scene.but(playing=None))
