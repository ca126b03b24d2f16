import pytest

from awen_core.campaign.groups import Group
from awen_core.campaign.players import AddPlayer
from awen_core.campaign.regions import Region
from awen_core.campaign.viewers import SPECTATOR, Role, Viewer
from awen_core.creation.drafts import Draft, StartDraft
from awen_core.creation.groups import UpdateGroup
from awen_core.creation.kith_and_culture import ChooseKith
from awen_core.creation.progress import progress
from awen_core.creation.questions import AnswerQuestion, open_questions
from awen_core.creation.ties import CreateTie, RevealTie, Tie
from awen_core.creation.vocations import ChooseCareer
from awen_core.creation.world_map import (
    DrawMap,
    PlaceCulture,
    PlacePraxisHub,
    RemoveCulture,
    RemovePraxisHub,
)
from awen_core.refusals import AgainstTheRules, Conflict, Forbidden, InvalidInput
from tests.support.creation import draft_of, settle, seven_traits


@pytest.fixture
def heidrun(game):
    return seven_traits(game, draft_of(game, "Jotunn")).id


def answer(game, character, key, group, trait="Raider"):
    ties = [{"group": {"name": group}}]
    game.run(AnswerQuestion(character=character, trait=trait, key=key, answer="So.", ties=ties))


def test_a_drawn_map_is_five_blank_regions_that_all_have_neighbours(game):
    assert game.run(DrawMap(water="the Grey Sea")).water == "the Grey Sea"
    assert [(r.name, len(r.neighbours)) for r in game.all(Region)] == [
        (None, n) for n in (2, 3, 4, 3, 2)
    ]
    with pytest.raises(Conflict, match="already drawn"):
        game.run(DrawMap())


def test_the_first_culture_in_a_region_names_it_its_terrain_and_a_hub(game, heidrun):
    game.run(DrawMap())
    placing = PlaceCulture(culture="Seafarers", region=game.all(Region)[0].id, terrain="shore")
    with pytest.raises(AgainstTheRules, match="the region's name and a hub community"):
        game.run(placing)
    region = game.run(placing.but(region_name="The Rime Coast", hub="Saltgate", marker="square"))
    assert (region.sites[1].name, region.sites[1].cultures) == ("Saltgate", ("Seafarers",))


def test_a_later_culture_says_how_it_gets_along_and_must_be_in_play(game, heidrun):
    placing = PlaceCulture(culture="Polar Ones", region=settle(game))
    with pytest.raises(AgainstTheRules, match="how Polar Ones get along"):
        game.run(placing)
    with pytest.raises(AgainstTheRules, match="kiths in play"):
        game.run(placing.but(culture="Edgekind", relations="Warily."))
    game.run(placing.but(relations="Warily."))
    region = game.run(RemoveCulture(culture="seafarers", region=placing.region))
    assert [(p.culture, p.relations) for p in region.cultures] == [("Polar Ones", "Warily.")]
    assert region.sites[0].cultures == ()


def test_a_praxis_hub_shares_a_community_or_names_a_fresh_marker(game, heidrun):
    hub = PlacePraxisHub(praxis="Steelbow", region=settle(game))
    with pytest.raises(AgainstTheRules, match="needs a name"):
        game.run(hub)
    with pytest.raises(AgainstTheRules, match="affinities in play"):
        game.run(hub.but(praxis="Mender", name="The Lamp"))
    game.run(hub.but(name="The Butts"))
    region = game.run(hub.but(praxis="Duellist", marker="triangle"))
    assert [site.praxes for site in region.sites] == [("Duellist",), ("Steelbow",), ()]
    region = game.run(RemovePraxisHub(praxis="Steelbow", region=hub.region, marker="square"))
    assert region.sites[1].praxes == ()


def test_a_vocation_asks_the_general_questions_its_categorys_and_its_own(game, heidrun):
    def keys():
        asked = open_questions(game.table(), game.find(Draft, heidrun))
        return [question.key for question in asked if question.trait == "Raider"]

    before = keys()
    assert (before[0], len(before) > 11) == ("where", True)
    answer(game, heidrun, "group", "The Grey Oars")
    assert keys() == [key for key in before if key != "group"]
    with pytest.raises(InvalidInput, match="Did you mean group"):
        answer(game, heidrun, "gruop", "The Grey Oars")


def test_two_answers_that_name_one_group_share_it(game, heidrun):
    askr = seven_traits(game, draft_of(game, "Jotunn", "Askr")).id
    answer(game, heidrun, "group", "The Grey Oars")
    answer(game, askr, "group", "the grey oars", trait="Smuggler")
    (oars,) = game.all(Group)
    assert [(tie.character, tie.relation, tie.group) for tie in game.all(Tie)] == [
        (heidrun, "colleague", oars.id),
        (askr, "colleague", oars.id),
    ]


def test_answering_again_replaces_the_ties_and_dropping_the_trait_ends_them(game, heidrun):
    answer(game, heidrun, "group", "The Grey Oars")
    answer(game, heidrun, "group", "The Red Sails")
    (tie,) = game.table().visible(Tie)
    assert game.find(Group, tie.group).name == "The Red Sails"
    game.run(ChooseCareer(draft=heidrun, vocations=["Spy"]))
    assert game.table().visible(Tie) == []


def test_a_secret_tie_to_a_known_group_writes_nothing_on_it(game, heidrun):
    answer(game, heidrun, "group", "The Watch")
    game.run(CreateTie(character=heidrun, group={"name": "The Watch", "wants": "X"}, hidden=True))
    assert [group.wants for group in game.all(Group)] == [""]


def test_saying_what_ones_colleagues_want_is_noted_on_their_group(game, heidrun):
    answer(game, heidrun, "group", "The Grey Oars")
    game.run(AnswerQuestion(character=heidrun, trait="Raider", key="group-wants", answer="Peace."))
    assert [group.wants for group in game.all(Group)] == ["Peace."]


def test_a_secret_tie_shows_only_while_it_and_both_its_ends_are_revealed(game, heidrun):
    tie = game.run(CreateTie(character=heidrun, group={"name": "The Eye"}, hidden=True))
    assert game.table(SPECTATOR).visible(Group) == []
    game.run(RevealTie(id=tie.id))
    assert len(game.table(SPECTATOR).visible(Tie)) == 1
    game.run(UpdateGroup(id=tie.group, hidden=True))
    assert game.table(SPECTATOR).visible(Tie) == []


def test_the_table_waits_first_on_whoever_is_furthest_behind(game, heidrun):
    settle(game)
    seats = [Viewer(Role.PLAYER, game.run(AddPlayer(name=name)).id) for name in ("Early", "Late")]
    draft = game.run(StartDraft(), seats[0])
    with pytest.raises(Forbidden):
        game.run(ChooseKith(draft=draft.id, kith="Ghul"), seats[1])
    assert [(wait.name, wait.task.step) for wait in progress(game.table()).waiting_on] == [
        ("Late", "start_draft"),
        ("Early", "choose_kith"),
        ("The Guide", "add_further_trait"),
    ]


def test_the_site_with_most_characters_outranks_the_one_with_most_links(game, heidrun):
    region, jif = settle(game), draft_of(game, "Striga", "Jif")
    game.run(PlacePraxisHub(praxis="Duellist", region=region, marker="triangle"))
    game.run(PlacePraxisHub(praxis="True-Speaker", region=region, marker="triangle"))
    circle = {"region": region, "marker": "circle"}
    game.run(CreateTie(character=heidrun, other_character=jif, place=circle))
    ranked = progress(game.table()).shared_sites
    assert [(site.place.marker, len(site.reasons)) for site in ranked] == [
        ("circle", 2),
        ("triangle", 3),
    ]
