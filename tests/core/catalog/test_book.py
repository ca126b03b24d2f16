import re
import tomllib
from collections import Counter
from importlib.resources import files

import pytest

from awen_core.catalog.catalog import Catalog, book, look_up
from awen_core.catalog.costs import Difficulty, Durability, GearEffect
from awen_core.catalog.triggers import Trigger
from awen_core.names import fold
from awen_core.refusals import InvalidInput

BOOK = book()
NAMESPACES = ["traits", "affinities", "boons", "vocation_categories", "injuries"]


def names(entries):
    return [entry.name for entry in entries]


def repeated(items):
    return [item for item, count in Counter(items).items() if count > 1]


def question_sets():
    """All that is asked about one trait, for each praxis's affinity and each vocation."""
    for affinity in BOOK.affinities:
        yield (*BOOK.praxis_questions, *affinity.questions)
    for vocation in BOOK.vocations:
        category = look_up(vocation.category, BOOK.vocation_categories, "a category")
        yield (*BOOK.vocation_questions, *category.questions, *vocation.questions)


def test_every_section_comes_from_exactly_one_file():
    data = (files("awen_core.catalog") / "data").iterdir()
    sections = [key for file in data for key in tomllib.loads(file.read_text(encoding="utf-8"))]
    assert sorted(sections) == sorted(Catalog.model_fields)


def test_five_kiths_have_four_cultures_each():
    assert names(BOOK.kiths) == ["Duergar", "Jotunn", "Ghul", "Tuatha", "Striga"]
    kiths = Counter(culture.kith for culture in BOOK.cultures)
    assert kiths == dict.fromkeys(names(BOOK.kiths), 4)


def test_nine_affinities_have_three_praxes_each():
    assert len(BOOK.affinities) == 9
    affinities = Counter(praxis.affinity for praxis in BOOK.praxes)
    assert affinities == dict.fromkeys(names(BOOK.affinities), 3)


def test_fourteen_boons_each_come_from_one_kith_or_affinity():
    assert len(BOOK.boons) == 14
    assert [giver.boon for giver in (*BOOK.kiths, *BOOK.affinities)] == names(BOOK.boons)


def test_thirty_two_vocations_fall_into_six_categories():
    sizes = Counter(vocation.category for vocation in BOOK.vocations)
    assert list(sizes) == names(BOOK.vocation_categories)
    assert sizes == {
        "Commercial": 5,
        "Conspiratorial": 6,
        "Martial": 6,
        "Menial": 4,
        "Mystical": 6,
        "Political": 5,
    }


def test_only_apprentice_is_taken_toward_another_vocation():
    assert names(each for each in BOOK.vocations if each.apprenticeship) == ["Apprentice"]


def test_every_trigger_names_traits_and_affinities_of_the_book():
    triggers = [boon.trigger for boon in BOOK.boons]
    triggers += [side for injury in BOOK.injuries for side in (injury.caller, injury.bearer)]
    assert {trait for trigger in triggers for trait in trigger.traits} <= {*names(BOOK.traits)}
    assert {trigger.affinity for trigger in triggers} <= {None, *names(BOOK.affinities)}


@pytest.mark.parametrize("section", NAMESPACES)
def test_every_entry_says_what_it_is_and_when_it_applies(section):
    entries = getattr(BOOK, section)
    assert names(entry for entry in entries if not (entry.description and entry.applies)) == []


@pytest.mark.parametrize("section", NAMESPACES)
def test_no_spelling_could_mean_two_entries(section):
    entries = getattr(BOOK, section)
    assert repeated(fold(name) for entry in entries for name in (entry.name, *entry.aliases)) == []


def test_every_kith_offers_personal_names_and_only_ghuls_list_families():
    personal = {
        kith.name: sum(len(each.names) for each in kith.names if not each.family)
        for kith in BOOK.kiths
    }
    assert personal == {"Duergar": 7, "Jotunn": 12, "Ghul": 17, "Tuatha": 11, "Striga": 15}
    assert [kith.name for kith in BOOK.kiths for each in kith.names if each.family] == ["Ghul"]


def test_every_culture_suggests_terrain_for_its_region():
    for culture in BOOK.cultures:
        assert re.fullmatch(r"[a-z]+( [a-z]+)*", " ".join(culture.terrains)), culture.name


def test_every_vocation_and_category_has_questions_of_its_own():
    askers = (*BOOK.vocation_categories, *BOOK.vocations)
    assert names(asker for asker in askers if not asker.questions) == []


def test_a_key_picks_out_one_question_among_those_asked_about_a_trait():
    for questions in question_sets():
        assert repeated(fold(question.key) for question in questions) == []


def test_questions_are_asked_one_at_a_time_under_plain_keys():
    for question in {question for questions in question_sets() for question in questions}:
        assert re.fullmatch(r"[a-z]+(-[a-z]+)*", question.key)
        assert re.fullmatch(r"[^?]+\?", question.text)


@pytest.mark.parametrize(
    ("name", "effect", "amount", "trigger"),
    [
        ("Blood Memory", "assistant", 2, Trigger(circumstances=["unhurried"])),
        ("Chill Fortitude", "block", 1, Trigger(circumstances=["facing_privation"])),
        ("Alchemical Constitution", "place_die", 5, Trigger(traits=["Ghul"])),
        (
            "Regeneration",
            "place_die",
            5,
            Trigger(circumstances=["healing_own_body", "resisting_age"]),
        ),
        ("Owlkind", "place_die", 5, Trigger(traits=["Striga"])),
        ("Abyssal Familiar", "assistant", 2, Trigger(affinity="Abyssal")),
        (
            "Alchemist",
            "multiplier",
            2,
            Trigger(affinity="Alchemy", circumstances=["building_dice"]),
        ),
        ("Awakened", "boost", 1, Trigger(affinity="Awakening")),
        ("Empyreal Ally", "assistant", 2, Trigger(affinity="Empyreal")),
        ("Rune-minded", "place_die", 5, Trigger(affinity="Game of Runes")),
        ("Oathbound", "oath", 1, Trigger(affinity="Oathbinding")),
        ("Primal Familiar", "assistant", 2, Trigger(affinity="Primal")),
        ("Sigilite", "auras", 1, Trigger(affinity="Sigils")),
        (
            "Steel Defence",
            "block",
            1,
            Trigger(affinity="Steel Sign", circumstances=["facing_wounds"]),
        ),
    ],
)
def test_a_boon_does_what_the_book_says(name, effect, amount, trigger):
    boon = look_up(name, BOOK.boons, "a boon")
    assert (boon.effect, boon.amount, boon.trigger) == (effect, amount, trigger)


def test_only_steel_defence_leaves_one_injury_and_spreads_the_rest():
    limited = [boon for boon in BOOK.boons if boon.floor or boon.spreads]
    assert [(boon.name, boon.floor, boon.spreads) for boon in limited] == [
        ("Steel Defence", 1, True)
    ]


def test_five_injuries_come_with_affinities():
    special = names(injury for injury in BOOK.injuries if injury.special)
    assert special == ["Restful", "False-Marked", "Oathbound", "Spirit-Torn", "Binding"]


def test_marks_oaths_and_bindings_never_take_a_turn():
    still = names(injury for injury in BOOK.injuries if not injury.takes_turns)
    assert still == ["False-Marked", "Oathbound", "Binding"]


def test_no_healer_can_lift_a_false_mark_or_an_oath():
    lasting = names(injury for injury in BOOK.injuries if not injury.healable)
    assert lasting == ["False-Marked", "Oathbound"]


def test_three_injuries_can_be_called_only_at_certain_times():
    limits = {injury.name: (injury.caller, injury.bearer) for injury in BOOK.injuries}
    always = Trigger()
    assert {name: pair for name, pair in limits.items() if pair != (always, always)} == {
        "Restful": (always, Trigger(affinity="Awakening")),
        "False-Marked": (Trigger(traits=["Luminous One", "Firecaller"]), always),
        "Oathbound": (always, Trigger(circumstances=["urged_to_obey"])),
    }


@pytest.mark.parametrize(
    ("section", "typed", "printed"),
    [
        ("traits", "Chirurgeon", "Chiurgeon"),
        ("traits", "armorer", "Armourer"),
        ("traits", "Counselor", "Counsellor"),
        ("traits", "Duelist", "Duellist"),
        ("traits", "rune duellist", "Rune-Duelist"),
        ("traits", "Jötnar", "Jotunn"),
        ("traits", "Ghul Heritage", "Ghul"),
        ("traits", "Polar One", "Polar Ones"),
        ("traits", "Unseen", "The Unseen"),
        ("traits", "Jewelled Ones", "Jeweled Ones"),
        ("traits", "ICE FOG WALKER", "Ice-fog Walker"),
        ("traits", "Deathflinger", "Death-flinger"),
        ("affinities", "Game of Glass", "Game of Runes"),
        ("affinities", "Runes", "Game of Runes"),
        ("affinities", "Awakened", "Awakening"),
        ("affinities", "The Steel Sign", "Steel Sign"),
        ("affinities", "Sigil", "Sigils"),
        ("boons", "Chill Giant", "Chill Fortitude"),
        ("boons", "Steel Defense", "Steel Defence"),
        ("injuries", "Out of Favour", "Out of Favor"),
    ],
)
def test_a_common_spelling_finds_the_printed_name(section, typed, printed):
    assert look_up(typed, getattr(BOOK, section), "in the book").name == printed


def test_a_misspelt_name_is_refused_with_the_near_one():
    with pytest.raises(InvalidInput) as refusal:
        look_up("Asassin", BOOK.vocations, "a vocation")
    assert refusal.value.message == '"Asassin" is not a vocation. Did you mean Assassin?'


def test_a_name_like_no_other_is_refused_with_the_choices():
    with pytest.raises(InvalidInput) as refusal:
        look_up("Elf", BOOK.kiths, "a kith")
    assert refusal.value.message == '"Elf" is not a kith.'
    assert list(refusal.value.options) == names(BOOK.kiths)


@pytest.mark.parametrize(
    ("effect", "durability", "printed"),
    [
        (GearEffect.PLACE_DIE, Durability.ONE_USE, [1, 1, 2, 4, 7]),
        (GearEffect.PLACE_DIE, Durability.DEGRADING, [1, 3, 6, 10, 15]),
        (GearEffect.PLACE_DIE, Durability.PERMANENT, [30, 90, 180, 300, 450]),
        (GearEffect.ASSISTANT, Durability.ONE_USE, [3, 6, 9, 12, 15]),
        (GearEffect.ASSISTANT, Durability.DEGRADING, [3, 9, 15, 24, 36]),
        (GearEffect.ASSISTANT, Durability.PERMANENT, [180, 300, 450, 630, 710]),
        (GearEffect.BOOST, Durability.ONE_USE, [1, 8, 27, 64, 125]),
        (GearEffect.BOOST, Durability.DEGRADING, [1, 16, 36, 125, 216]),
        (GearEffect.BOOST, Durability.PERMANENT, [90, 150, 300, 630, 710]),
    ],
)
def test_gear_costs_what_the_chart_says(effect, durability, printed):
    assert [BOOK.price(effect, durability, rating) for rating in range(1, 6)] == printed


@pytest.mark.parametrize(
    ("difficulty", "printed"),
    [(Difficulty.EASY, [1, 3, 6, 10, 15]), (Difficulty.DIFFICULT, [3, 9, 36, 100, 225])],
)
def test_a_condition_costs_what_the_chart_says(difficulty, printed):
    assert [BOOK.condition_cost(difficulty, rating) for rating in range(6)] == [0, *printed]


def test_threats_run_from_weak_to_demi_divine():
    printed = ["Weak", "Moderate", "Difficult", "Heroic", "Legendary", "Demi-Divine"]
    assert [(threat.dice, threat.name) for threat in BOOK.threats] == list(enumerate(printed, 1))


def test_a_fight_with_injuries_matters_longer_with_each_success():
    assert [(each.successes, each.out_of_play, each.held_off) for each in BOOK.injury_stakes] == [
        (1, "scene", "round"),
        (2, "day", "scene"),
        (3, "week", "day"),
        (4, "ever", "week"),
    ]
