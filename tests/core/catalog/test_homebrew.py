import json
import tomllib
from pathlib import Path

import pytest

from awen_core.catalog.catalog import book
from awen_core.catalog.homebrew import AddHomebrew, RemoveHomebrew, SwitchEntry, catalog_of
from awen_core.catalog.packs import FaultyPack, Section, read_pack
from awen_core.characters.character import Character
from awen_core.creation.characters import CreateCharacter, UpdateCharacter
from awen_core.creation.drafts import WaiveRules
from awen_core.creation.finishing import FinishDraft
from awen_core.creation.table_rules import TableRule
from awen_core.refusals import Conflict, InvalidInput
from harness.sheets import rated
from tests.support.creation import draft_of, further_traits, seven_traits

PACK = tomllib.loads(Path("examples/tide-pack.toml").read_text(encoding="utf-8"))
SELKIE = "Selkie, Skerry Folk, Wavecaller, Pilot, Duellist, Thief, Spy, Rebel, Raider, Hunter"


def test_a_character_can_be_made_of_homebrew(game):
    game.run(AddHomebrew(pack=PACK))
    una = game.run(CreateCharacter(name="Una", traits=rated(SELKIE)))
    assert [boon.name for boon in una.boons] == ["Second Skin", "Undertow", "Steel Defence"]


def test_changing_or_removing_entries_leaves_a_sheet_whole_and_editable(game):
    game.run(AddHomebrew(pack=PACK))
    una = game.run(CreateCharacter(name="Una", traits=rated(SELKIE)))
    game.run(AddHomebrew(pack={"boons": [{"name": "undertow", "effect": "boost", "amount": 5}]}))
    game.run(
        RemoveHomebrew(entries=[{"section": s, "name": e["name"]} for s in PACK for e in PACK[s]])
    )
    assert (catalog_of(game.table()), game.find(Character, una.id)) == (book(), una)
    retrained = game.run(UpdateCharacter(id=una.id, traits=rated(SELKIE.replace("Spy", "Elect"))))
    assert (retrained.boons, retrained.traits[:4]) == (una.boons, una.traits[:4])


def test_a_draft_keeps_choices_that_are_switched_off_under_it(game):
    game.run(WaiveRules(rules=list(TableRule)))
    id = seven_traits(game, draft_of(game, "Jotunn")).id
    further_traits(game, id)
    game.run(SwitchEntry(section="kiths", name="Jotunn", on=False))
    assert game.run(FinishDraft(draft=id)).boons[0].name == "Chill Fortitude"


def test_a_kith_switched_off_takes_its_cultures_until_it_is_switched_on(game):
    switch = SwitchEntry(section="kiths", name="tuatha", on=False)
    game.run(switch)
    assert len(catalog_of(game.table()).cultures) == 16
    with pytest.raises(InvalidInput, match="not a kith in this campaign"):
        draft_of(game, "Tuatha")
    game.run(switch.but(on=True))
    assert catalog_of(game.table()) == book()


def test_an_entry_that_others_need_cannot_be_removed(game):
    game.run(AddHomebrew(pack=PACK))
    with pytest.raises(Conflict, match='cultures, "Skerry Folk", kith'):
        game.run(RemoveHomebrew(entries=[{"section": "kiths", "name": "Selkie"}]))


def test_an_entry_replaced_in_another_case_keeps_its_spelling_and_its_cultures(game):
    game.run(AddHomebrew(pack={"kiths": [{"name": "jotunn", "boon": "Owlkind"}]}))
    assert seven_traits(game, draft_of(game, "Jotunn")).boons[0].name == "Owlkind"


def test_the_books_own_sections_are_a_valid_pack():
    served = json.loads(book().model_dump_json())
    assert read_pack({s: served[s] for s in Section}, book()).praxes == book().praxes


def test_references_are_spelt_as_the_entries_they_name():
    pack = read_pack({"praxes": [{"name": "Rune-Cheat", "affinity": "game of glass"}]}, book())
    assert pack.praxes[0].affinity == "Game of Runes"


@pytest.mark.parametrize(
    ("pack", "fault"),
    [
        (
            {"cultures": [{"name": "Fen", "kith": "Jotum"}]},
            'cultures, "Fen", kith: "Jotum" is not among the kiths. Did you mean Jotunn?',
        ),
        ({"cultures": [{"name": "Fen"}]}, 'cultures, "Fen", kith is missing.'),
        ({"kiths": [{"boon": "Owlkind"}]}, "kiths, entry 1, name is missing."),
        ({"praxis": []}, '"praxis" is not a section of a pack. Did you mean praxes?'),
        (
            {"vocations": [{"name": "ghul", "category": "Menial"}]},
            'vocations, "ghul", name: already means "Ghul" in kiths.',
        ),
        (
            {"boons": [{"name": "X", "effect": "boost", "amount": 9}]},
            'boons, "X", amount must be at most 6.',
        ),
        (
            {"boons": [{"name": "X", "effect": "Place Die", "trigger": {"traits": ["Zzz"]}}]},
            'boons, "X", trigger.traits: "Zzz" is not among the traits.',
        ),
    ],
)
def test_a_fault_names_its_entry_and_field(pack, fault):
    with pytest.raises(FaultyPack) as caught:
        read_pack(pack, book())
    assert caught.value.faults == (fault,)
