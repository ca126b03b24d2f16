import pytest

from awen_core.campaign.players import AddPlayer
from awen_core.catalog.homebrew import SwitchEntry
from awen_core.characters.character import Character
from awen_core.creation.affinities import ChooseAffinities, ChoosePraxis
from awen_core.creation.characters import CreateCharacter
from awen_core.creation.drafts import (
    DiscardDraft,
    Draft,
    StartDraft,
    WaiveRules,
    WaiveRulesForDraft,
)
from awen_core.creation.finishing import FinishDraft
from awen_core.creation.guidance import guidance
from awen_core.creation.kith_and_culture import (
    ChooseAncestralCulture,
    ChooseHomeCulture,
    ChooseKith,
)
from awen_core.creation.ratings import DescribeTrait, PlaceTrait, SwapTraits
from awen_core.creation.table_rules import TableRule
from awen_core.creation.ties import CreateTie
from awen_core.creation.vocations import AddFurtherTrait, ChooseCareer, RemoveFurtherTrait
from awen_core.refusals import AgainstTheRules, InvalidInput
from harness.sheets import RAIDER, rated
from tests.support.creation import draft_of, further_traits, settle, seven_traits


@pytest.fixture
def heidrun(game):
    return draft_of(game, "Jotunn")


def refusal(game, command, kind=AgainstTheRules):
    before = game.all(Draft)
    with pytest.raises(kind) as caught:
        game.run(command)
    assert game.all(Draft) == before
    return caught.value


def ratings(draft):
    return {trait.name: trait.rating for trait in draft.traits}


def advice(game, id):
    return guidance(game.table(), game.find(Draft, id))


def test_a_new_draft_is_offered_only_what_it_can_do_now(game):
    steps = {task.step: task.options for task in advice(game, game.run(StartDraft()).id).next}
    assert next(iter(steps)) == "draw_map"
    assert set(steps["choose_kith"]) == {"Duergar", "Jotunn", "Ghul", "Tuatha", "Striga"}
    assert not {"choose_ancestral_culture", "choose_home_culture", "choose_praxis"} & set(steps)


def test_mixed_ancestry_needs_a_kith_that_another_player_chose(game, heidrun):
    mixed = ChooseKith(draft=heidrun, kith="Jotunn", mixed_with="Ghul")
    assert refusal(game, mixed).options == ()
    draft_of(game, "Ghul")
    assert game.run(mixed).origins.mixed_with == "Ghul"
    assert refusal(game, mixed.but(mixed_with="Jotunn")).options == ("Ghul",)


def test_an_ancestral_culture_is_of_ones_own_kith_and_gives_no_trait(game, heidrun):
    draft_of(game, "Ghul")
    refused = refusal(game, ChooseAncestralCulture(draft=heidrun, culture="Spice Nomads"))
    assert refused.options == ("Ice-Dwellers", "Polar Ones", "Seafarers", "Thawed Ones")
    draft = game.run(ChooseAncestralCulture(draft=heidrun, culture="polar one"))
    assert (draft.origins.ancestral_culture, ratings(draft)) == ("Polar Ones", {"Jotunn": 4})


def test_a_home_culture_may_be_of_any_kith_in_play(game, heidrun):
    raised = ChooseHomeCulture(draft=heidrun, culture="Spice Nomads")
    assert "kiths in play" in refusal(game, raised).message
    draft_of(game, "Ghul")
    assert ratings(game.run(raised)) == {"Jotunn": 4, "Spice Nomads": 3}


def test_a_hidden_character_does_not_put_their_kith_in_play(game):
    game.run(CreateCharacter(name="Lurker", traits=rated(RAIDER), hidden=True))
    refusal(game, ChooseHomeCulture(draft=draft_of(game, "Ghul"), culture="Seafarers"))


def test_the_guides_bystanders_put_no_kith_in_play_at_a_table_with_players(game):
    game.run(CreateCharacter(name="Innkeeper", traits=rated(RAIDER)))
    draft = game.run(StartDraft(player=game.run(AddPlayer(name="Player")).id))
    refusal(game, ChooseHomeCulture(draft=draft.id, culture="Seafarers"))


def test_an_affinity_switched_off_before_its_praxis_is_chosen_must_be_chosen_again(game, heidrun):
    game.run(ChooseAffinities(draft=heidrun, affinities=["Sigils", "Primal"]))
    game.run(SwitchEntry(section="affinities", name="Sigils", on=False))
    (task,) = (task for task in advice(game, heidrun).next if task.step == "choose_affinities")
    assert ("Sigils" in task.prompt, len(task.options)) == (True, 8)


def test_a_home_culture_whose_kith_has_left_play_blocks_finishing(game, heidrun):
    ghul = draft_of(game, "Ghul")
    game.run(ChooseHomeCulture(draft=heidrun, culture="Spice Nomads"))
    game.run(DiscardDraft(draft=ghul))
    assert "kiths_in_play" in [task.rule for task in advice(game, heidrun).blockers]


def test_a_new_kith_takes_the_old_ones_spot_and_boon_and_clears_the_ancestry(game, heidrun):
    game.run(ChooseAncestralCulture(draft=heidrun, culture="Seafarers"))
    game.run(PlaceTrait(draft=heidrun, trait="Jotunn", rating=2))
    draft = game.run(ChooseKith(draft=heidrun, kith="Striga"))
    assert ratings(draft) == {"Striga": 2}
    assert [boon.name for boon in draft.boons] == ["Owlkind"]
    assert draft.origins.ancestral_culture is None


@pytest.mark.parametrize("affinities", [["Primal", "primal"], ["Primal", "Sigils", "Alchemy"]])
def test_a_character_has_two_different_affinities(game, heidrun, affinities):
    assert (
        "two different"
        in refusal(game, ChooseAffinities(draft=heidrun, affinities=affinities)).message
    )


def test_a_praxis_needs_its_affinity_and_goes_with_it(game, heidrun):
    seven_traits(game, heidrun)
    assert len(refusal(game, ChoosePraxis(draft=heidrun, praxis="Mender")).options) == 6
    draft = game.run(ChooseAffinities(draft=heidrun, affinities=["Steel Sign", "Empyreal"]))
    assert "True-Speaker" not in ratings(draft)
    assert [b.name for b in draft.boons] == ["Chill Fortitude", "Steel Defence", "Empyreal Ally"]


def test_a_second_praxis_of_one_affinity_replaces_the_first(game, heidrun):
    before = ratings(seven_traits(game, heidrun))
    before["Steelbow"] = before.pop("Duellist")
    assert ratings(game.run(ChoosePraxis(draft=heidrun, praxis="Steelbow"))) == before


def test_reordering_a_career_keeps_its_ratings(game, heidrun):
    before = ratings(seven_traits(game, heidrun))
    draft = game.run(ChooseCareer(draft=heidrun, vocations=["Enforcer", "Raider", "Smuggler"]))
    assert (ratings(draft), draft.origins.career[0]) == (before, "Enforcer")


@pytest.mark.parametrize("career", ["Spy, Spy", "Spy, Ghul", "Spy, Thief, Rebel, Elect"])
def test_a_career_is_three_different_vocations(game, heidrun, career):
    refusal(game, ChooseCareer(draft=heidrun, vocations=career.split(", ")))


def test_a_misspelt_choice_gets_a_suggestion_and_the_legal_options(game, heidrun):
    refused = refusal(game, ChooseHomeCulture(draft=heidrun, culture="Seafaers"), InvalidInput)
    assert "Did you mean Seafarers?" in refused.message
    assert len(refused.options) == 4


def test_traits_move_to_free_spots_or_swap(game, heidrun):
    game.run(ChooseHomeCulture(draft=heidrun, culture="Seafarers"))
    full = refusal(game, PlaceTrait(draft=heidrun, trait="Seafarers", rating=4))
    assert full.options == ("Jotunn",)
    game.run(DescribeTrait(draft=heidrun, trait="Jotunn", descriptor="Taciturn"))
    draft = game.run(SwapTraits(draft=heidrun, trait="Taciturn Jotunn", other="Seafarers"))
    assert [(t.descriptor, t.name, t.rating) for t in draft.traits] == [
        (None, "Seafarers", 4),
        ("Taciturn", "Jotunn", 3),
    ]


def test_a_further_trait_is_new_legal_and_shared_with_someone_else(game, heidrun):
    seven_traits(game, heidrun)
    jif = draft_of(game, "Striga", "Jif")
    further = AddFurtherTrait(draft=heidrun, trait="Spy", shared_with=jif, experience="A siege.")
    for alone in (None, heidrun):
        assert refusal(game, further.but(shared_with=alone)).options == (jif,)
    for illegal in ("Raider", "Mender", "Ghul"):
        assert "Steelbow" in refusal(game, further.but(trait=illegal)).options
    further_traits(game, heidrun, jif)
    assert "three further" in refusal(game, further).message
    game.run(RemoveFurtherTrait(draft=heidrun, trait="Hunter"))
    assert game.run(further).further == ("Steelbow", "Apprentice (Raider)", "Spy")


def test_a_finished_draft_is_a_character_with_its_id_wealth_and_oath(game, heidrun):
    seven_traits(game, heidrun)
    further_traits(game, heidrun, draft_of(game, "Striga", "Jif"))
    assert "draws the map" in refusal(game, FinishDraft(draft=heidrun)).message
    settle(game)
    assert advice(game, heidrun).next[-1].step == "finish_draft"
    character = game.run(FinishDraft(draft=heidrun))
    assert (game.find(Character, heidrun), game.find(Draft, heidrun)) == (character, None)
    assert (character.wealth, character.injuries[0].ratings) == (50, (9, 10))
    assert character.origins.career == ("Raider", "Smuggler", "Enforcer")


def test_losing_the_other_half_of_a_shared_past_blocks_finishing_until_it_is_retied(game, heidrun):
    seven_traits(game, heidrun)
    settle(game)
    gone, stays = draft_of(game, "Striga"), draft_of(game, "Ghul")
    further_traits(game, heidrun, gone)
    game.run(DiscardDraft(draft=gone))
    (blocker,) = advice(game, heidrun).blockers
    for trait in blocker.options:
        game.run(CreateTie(character=heidrun, trait=trait, other_character=stays))
    assert advice(game, heidrun).blockers == ()


@pytest.mark.parametrize("for_everyone", [True, False])
def test_with_the_table_rules_waived_a_lone_character_needs_no_map(game, heidrun, for_everyone):
    rules = list(TableRule)
    game.run(
        WaiveRules(rules=rules) if for_everyone else WaiveRulesForDraft(draft=heidrun, rules=rules)
    )
    seven_traits(game, heidrun)
    further_traits(game, heidrun)
    assert len(game.run(FinishDraft(draft=heidrun)).traits) == 10
    later = advice(game, draft_of(game, "Ghul")).blockers
    assert any(task.rule for task in later) != for_everyone
