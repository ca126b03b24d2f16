import pytest

from awen_core.campaign.entities import Entity
from awen_core.campaign.factions import CreateFaction, Faction, UpdateFaction
from awen_core.campaign.performing import perform
from awen_core.campaign.players import AddPlayer
from awen_core.campaign.undo import Undo
from awen_core.campaign.viewers import GUIDE, SPECTATOR, Role, Viewer
from awen_core.campaign.visibility import GuideOnly, Marked, Private, Public
from awen_core.creation.characters import AssignCharacter, CreateOpponent, UpdateCharacter
from awen_core.refusals import Conflict
from awen_core.values import Value


def test_a_stored_field_that_does_not_say_who_may_see_it_fails_at_once():
    with pytest.raises(TypeError, match=r"Mark Chest\.loot as Public, GuideOnly or Private"):

        class Chest(Entity):
            loot: str


def test_a_view_has_only_the_fields_that_its_viewer_may_see():
    class Chest(Marked):
        lid: Public[str] = "oak"
        trap: GuideOnly[str] = "darts"
        loot: Private[str] = "gold"

    class ChestView(Value):
        lid: str = ""
        trap: str = ""
        loot: str = ""

    assert Chest().show(ChestView, SPECTATOR) == ChestView(lid="oak")
    assert Chest().show(ChestView, GUIDE) == ChestView(lid="oak", trap="darts")


def test_a_secret_change_raises_a_things_revision_for_the_guide_alone(game):
    watch = game.run(CreateFaction(name="Watch"))
    cult = game.run(CreateFaction(name="Cult", hidden=True))

    def revisions():
        faction = game.find(Faction, watch.id)
        return [faction.view(game.table(viewer)).revision for viewer in (GUIDE, SPECTATOR)]

    game.run(UpdateFaction(id=watch.id, opposed_by=[cult.id]))
    game.run(UpdateFaction(id=watch.id, guide_notes="Bought."))
    game.run(Undo(revision=game.revision))
    assert revisions() == [game.revision, watch.revision]

    game.run(UpdateFaction(id=watch.id, agenda="Keep the peace."))
    assert revisions() == [game.revision, game.revision]


def test_the_guides_notes_never_put_a_players_edit_in_conflict(game):
    seat = game.run(AddPlayer(name="Ann"))
    wolf = game.run(CreateOpponent(name="Wolf", threat=3, threat_hidden=True))
    wolf = game.run(AssignCharacter(id=wolf.id, player=seat.id))
    edit, player = UpdateCharacter(id=wolf.id, notes="Grey."), Viewer(Role.PLAYER, seat.id)

    game.run(UpdateCharacter(id=wolf.id, guide_notes="Cursed."))
    assert perform(edit, game.table(player), wolf.revision).notes == "Grey."

    game.run(UpdateCharacter(id=wolf.id, threat=4))
    with pytest.raises(Conflict):
        perform(edit, game.table(player), wolf.revision)
