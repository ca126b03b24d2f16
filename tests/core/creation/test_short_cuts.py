from collections import Counter

import pytest

from awen_core.campaign.campaigns import StartCampaign
from awen_core.campaign.game import Game
from awen_core.campaign.regions import Region
from awen_core.catalog.catalog import book, find
from awen_core.catalog.homebrew import SwitchEntry
from awen_core.characters.character import Character
from awen_core.creation.characters import CreateCharacter, CreateOpponent
from awen_core.creation.progress import progress
from awen_core.creation.random_characters import CreateRandomCharacter
from awen_core.creation.random_world import CreateRandomWorld
from awen_core.creation.ties import Tie
from awen_core.refusals import AgainstTheRules, Conflict
from harness.dice import LoadedDice
from harness.sheets import RAIDER, rated


def new_game():
    return Game(StartCampaign(name="The Salt Road"), LoadedDice())


def test_a_thousand_random_characters_are_legal_and_use_the_whole_book(game):
    seen = set()
    for seed in range(1000):
        character = game.run(CreateRandomCharacter(seed=seed))
        traits = {trait.name: trait for trait in character.traits}
        kinds = Counter(trait.kind for trait in traits.values())
        (kith,) = (find(t.name, book().kiths) for t in traits.values() if t.kind == "kith")
        assert sorted(t.rating for t in traits.values()) == [1, 1, 1, 1, 2, 2, 2, 3, 3, 4]
        assert (kinds["culture"], kinds["vocation"] >= 3, len(character.boons)) == (1, True, 3)
        assert len({t.affinity for t in traits.values() if t.kind == "praxis"}) == 2
        assert find(character.origins.ancestral_culture, book().cultures).kith == kith.name
        assert any(character.name.split()[0] in sort.names for sort in kith.names)
        seen |= {name.split(" (")[0] for name in traits}
    assert seen == {entry.name for entry in book().traits}


def test_a_seed_always_gives_the_same_character_and_no_seed_gives_different_ones(game):
    assert new_game().run(CreateRandomCharacter(seed=7)) == game.run(CreateRandomCharacter(seed=7))
    assert game.run(CreateRandomCharacter()).traits != game.run(CreateRandomCharacter()).traits


def test_random_characters_leave_out_what_is_switched_off(game):
    for culture in ("Pleasurekind", "Sun Dancers", "Immortals"):
        game.run(SwitchEntry(section="cultures", name=culture, on=False))
    made = [game.run(CreateRandomCharacter(seed=seed, kith="Tuatha")) for seed in range(10)]
    assert {character.origins.ancestral_culture for character in made} == {"Green Hunters"}
    game.run(SwitchEntry(section="cultures", name="Green Hunters", on=False))
    with pytest.raises(AgainstTheRules, match="It has no culture in this campaign"):
        game.run(CreateRandomCharacter(kith="Tuatha"))


@pytest.mark.parametrize(("regions", "characters"), [(1, 2), (5, 4), (1, 20), (20, 2), (20, 20)])
@pytest.mark.parametrize("seed", range(3))
def test_a_random_world_is_settled_and_its_party_finished_and_tied(game, seed, regions, characters):
    campaign = game.run(CreateRandomWorld(seed=seed, regions=regions, characters=characters))
    assert [bool(r.name and r.cultures) for r in game.all(Region)] == [True] * regions
    assert campaign.starting_site.marker
    assert progress(game.table()).step is None
    shared = Counter(tie.character for tie in game.table().visible(Tie) if tie.other_character)
    assert [shared[character.id] for character in game.all(Character)] == [3] * characters


def test_a_seed_always_gives_the_same_world_and_never_overwrites_one(game):
    twin = new_game()
    for each in (game, twin):
        each.run(CreateRandomWorld(seed=7))
    assert game.entities == twin.entities
    with pytest.raises(Conflict):
        game.run(CreateRandomWorld(seed=8))


def test_a_whole_character_can_give_their_ancestry(game):
    whole = CreateCharacter(name="Hel", traits=rated(RAIDER), mixed_with="ghul")
    assert game.run(whole).origins.model_dump() == {
        "mixed_with": "Ghul",
        "ancestral_culture": "Seafarers",
        "career": ("Enforcer", "Smuggler", "Raider"),
        "career_note": "",
    }
    with pytest.raises(AgainstTheRules, match="own kith"):
        game.run(whole.but(ancestral_culture="Edgekind"))


def test_an_opponent_is_a_name_and_a_threat(game):
    wolf = game.run(CreateOpponent(name="Dire wolf", threat=4))
    assert (wolf.threat, wolf.traits, wolf.wealth) == (4, (), 0)
