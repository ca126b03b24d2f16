"""One record holds 1 MiB. One that is full, or was stored larger, can still be played with."""

import pytest

from awen_core.campaign.campaigns import StartCampaign
from awen_core.campaign.game import Game
from awen_core.campaign.sizes import MAX_RECORD_BYTES
from awen_core.campaign.undo import Undo
from awen_core.characters.character import Character
from awen_core.characters.gear import Gear
from awen_core.creation.importing import ImportCharacter
from awen_core.refusals import TooLarge
from harness.large_campaigns import LargeCampaign

PAGE = "x" * 20_000
ROPE = {"name": "Rope", "effect": "place_die", "durability": "degrading", "rating": 2}


@pytest.fixture
def game():
    return LargeCampaign("awen", share=0)


def sheet_with_pages(game, pages):
    """As an earlier release could have stored it."""
    hero = game.do("createRandomCharacter", seed=1, name="Askr")
    gear = [Gear(id=f"gear{n}", description=PAGE, **ROPE) for n in range(pages)]
    game.entities[Character][hero.id] = hero.but(gear=gear)
    return hero.id


def size(entity):
    return len(entity.model_dump_json().encode())


def fill_to_the_limit(game, hero):
    room = MAX_RECORD_BYTES - size(game.find(Character, hero))
    return game.do("updateCharacter", id=hero, notes="x" * room)


def test_a_sheet_can_be_filled_to_the_limit_and_no_further(game):
    hero = sheet_with_pages(game, 51)
    full = fill_to_the_limit(game, hero)
    assert size(full) == MAX_RECORD_BYTES
    with pytest.raises(TooLarge, match=r'character "Askr" would take 1,048,577 bytes.*Shorten'):
        game.do("updateCharacter", id=hero, notes=f"{full.notes}x")
    assert game.find(Character, hero) == full


@pytest.mark.parametrize("pages", [51, 100], ids=["full", "stored larger"])
def test_a_sheet_past_the_limit_plays_on_and_takes_no_more_writing(game, pages):
    hero = sheet_with_pages(game, pages)
    if pages == 51:
        fill_to_the_limit(game, hero)
    wolf = game.do("createOpponent", name="Wolf", threat=3).id
    game.dice.load(666)
    stakes = {"outcome": "injure", "injury": {"name": "Wounded"}}
    game.do("rollExchange", character=wolf, target=hero, stakes=stakes, placing="low")
    game.do("adjustWealth", character=hero, by=1000)
    game.do("buyGear", character=hero, **ROPE)
    sheet = game.do("putOutOfPlay", character=hero, span="week")
    game.do("endTime", span="day")
    assert sheet.injuries
    assert size(sheet) > MAX_RECORD_BYTES
    with pytest.raises(TooLarge):
        game.do("buyGear", character=hero, description="Hemp.", **ROPE)


def test_a_sheet_stored_larger_can_be_cut_down_deleted_restored_and_imported(game):
    hero = sheet_with_pages(game, 100)
    game.do("removeGear", character=hero, gear="gear0")
    game.do("deleteCharacter", id=hero)
    for _ in range(2):
        game.run(Undo(revision=game.revision))
    sheet = game.find(Character, hero)
    assert len(sheet.gear) == 100
    elsewhere = Game(StartCampaign(name="Elsewhere"), game.dice)
    assert elsewhere.run(ImportCharacter.from_entities([sheet])).gear == sheet.gear


def test_homebrew_stops_at_the_limit_and_can_still_be_switched(game):
    def add(numbers):
        trades = [{"name": f"Trade {n}", "category": "Menial", "applies": PAGE} for n in numbers]
        return game.do("addHomebrew", pack={"vocations": trades})

    add(range(52))
    with pytest.raises(TooLarge, match="The homebrew would take"):
        add([52])
    assert game.do("switchEntry", section="vocations", name="Trade 1", on=False).switched_off


def test_an_edge_sheet_stored_larger_still_takes_wounds():
    game = LargeCampaign("edge", share=0)
    tracks = dict.fromkeys(("endurance", "ego", "focus", "resources", "willpower"), 5)
    hero = game.do("edgeCreateCharacter", name="Wren", **tracks)
    quests = [{"name": f"Quest {n}", "kind": "quest", "description": PAGE} for n in range(60)]
    game.entities[type(hero)][hero.id] = hero.but(entries=quests)
    harm = game.do("edgeDealHarm", character=hero.id, attribute="ego", amount=11)
    game.do("edgeSettleHarm", harm=harm.id)
    assert game.find(type(hero), hero.id).entries[-1].kind == "critical"
    with pytest.raises(TooLarge, match="Wren"):
        game.do("edgeMarshalAlly", character=hero.id, allies="Scouts", quest="Find the ford.")
