import pytest

from awen_core.campaign.campaigns import SetStartingSite, StartCampaign, campaign_of
from awen_core.campaign.game import Game
from awen_core.campaign.groups import Group
from awen_core.campaign.players import AddPlayer
from awen_core.campaign.regions import Region, UpdateSite
from awen_core.campaign.viewers import Role, Viewer
from awen_core.creation.drafts import Draft, StartDraft
from awen_core.creation.guidance import guidance
from awen_core.creation.kith_and_culture import ChooseKith
from awen_core.creation.progress import progress
from awen_core.creation.questions import AnswerQuestion
from awen_core.creation.ties import CreateTie, Tie
from awen_core.creation.world_map import (
    PlaceCulture,
    PlacePraxisHub,
    RemoveCulture,
    RemovePraxisHub,
)
from awen_core.refusals import Refusal
from tests.support.creation import settle, seven_traits


class Evening:
    """A player's draft in a region whose square the Guide may have made a hidden lair."""

    def __init__(self, dice, *, lair):
        self.game = game = Game(StartCampaign(name="Trial"), dice)
        self.player = Viewer(Role.PLAYER, game.run(AddPlayer(name="North")).id)
        self.draft = game.run(StartDraft(name="Hel"), self.player).id
        game.run(ChooseKith(draft=self.draft, kith="Jotunn"))
        seven_traits(game, self.draft)
        self.region = settle(game)
        self.square = {"region": self.region, "marker": "square"}
        secret = {"name": "The Lair", "description": "Bones.", "hidden": True}
        game.run(UpdateSite(**self.square, **secret if lair else {"guide_notes": "Nothing."}))

    def reply(self, command):
        try:
            return self.game.run(command, self.player).view(self.game.table(self.player))
        except Refusal as refusal:
            return refusal.message, refusal.options

    def sight(self):
        table = self.game.table(self.player)
        views = [each.view(table) for kind in (Region, Group, Tie) for each in table.visible(kind)]
        start = campaign_of(table).view(table).starting_site
        return views, start, progress(table), guidance(table, table.get(Draft, self.draft))

    @property
    def site(self):
        return self.game.find(Region, self.region).view(self.game.table()).sites[1]


@pytest.mark.parametrize("marker", ["square", None])
def test_a_player_cannot_tell_a_hidden_site_from_an_unused_marker(dice, marker):
    plain, secret = Evening(dice, lair=False), Evening(dice, lair=True)
    where, square, hel = {"region": plain.region, "marker": marker}, plain.square, plain.draft
    ties = [{"group": {"name": "The Oars", "place": square}}]
    for command in (
        CreateTie(character=hel, place=square),
        AnswerQuestion(character=hel, trait="Raider", key="group", answer="So.", ties=ties),
        PlacePraxisHub(praxis="Duellist", **where),
        PlacePraxisHub(praxis="Duellist", name="The Butts", description="Straw.", **where),
        PlacePraxisHub(praxis="Steelbow", name="The Lair", **square),
        PlaceCulture(culture="Polar Ones", relations="Warily.", **square),
        PlaceCulture(culture="Thawed Ones", relations="Well.", region=plain.region, hub="Melt"),
        PlacePraxisHub(praxis="Steelbow", region=plain.region, name="No room"),
    ):
        assert secret.reply(command) == plain.reply(command)
        assert secret.sight() == plain.sight()
    for command in (
        SetStartingSite(site=square),
        RemoveCulture(culture="Polar Ones", region=plain.region),
        RemovePraxisHub(praxis="Duellist", **square),
    ):
        secret.game.run(command)
        plain.game.run(command)
        assert secret.sight() == plain.sight()
    assert (secret.site.name, secret.site.description) == ("The Lair", "Bones.")
    assert secret.site.front.name == "The Butts"


def test_what_the_guide_put_at_a_hidden_site_stays_blurred_under_a_players_hub(dice):
    evening = Evening(dice, lair=True)
    evening.game.run(CreateTie(character=evening.draft, place=evening.square))
    evening.reply(PlacePraxisHub(praxis="Duellist", name="The Butts", **evening.square))
    table = evening.game.table(evening.player)
    assert [tie.view(table).place.marker for tie in table.visible(Tie)] == [None]


@pytest.mark.parametrize(("given", "name"), [(None, "The Butts / The Lair"), ("Pit", "Pit")])
def test_a_revealed_site_keeps_what_the_table_built_on_it(dice, given, name):
    evening = Evening(dice, lair=True)
    hub = PlacePraxisHub(
        praxis="Duellist", name="The Butts", description="Straw.", **evening.square
    )
    evening.reply(hub)
    evening.game.run(UpdateSite(hidden=False, **evening.square, **{"name": given} if given else {}))
    site = evening.site
    assert (site.name, site.description) == (name, "Straw.\n\nBones.")
    assert (site.praxes, site.front) == (("Duellist",), None)
