import re
import tomllib
from importlib.resources import files
from pathlib import Path
from random import Random

import pytest

from awen_core.campaign.factions import CreateFaction
from awen_core.catalog.catalog import book
from awen_core.characters.traits import TraitKind
from awen_core.creation.random_characters import CreateRandomCharacter
from awen_core.power_plays.generator.groups import list_groups
from awen_core.power_plays.generator.inputs import GeneratorInput
from awen_core.power_plays.generator.search import PlotSearch
from awen_core.power_plays.generator.setting import SourceTrait
from awen_core.power_plays.material import material
from awen_core.power_plays.sheet.reading import read_whole
from awen_core.power_plays.writing.drafts import write_drafts
from awen_core.references import sentences
from awen_core.refusals import InvalidInput
from harness.processes import AWEN, run
from tests.support.power_plays import empty, findings, first_drafts, sample, search, world

SLIPS = re.compile(
    r"[{}\x01-\x03]|  |\.\.| [,.]|\b[Aa] [aeio](?!ne\b)|(?i:\bthe the\b)|[a-z,] The "
)


@pytest.fixture(scope="module")
def saltgate():
    return sample()


@pytest.fixture(scope="module")
def two_hundred(saltgate):
    ready = search(saltgate)
    return [write_drafts(ready, seed, 3) for seed in range(200)]


def structure(sheet):
    sides = sheet.faction(sheet.instigators).name, sheet.faction(sheet.target).name
    return *sides, sheet.structure.deed, sheet.structure.reaction


def assert_good(game, sheet):
    assert findings(game, sheet) == []
    draft = read_whole(sheet, {})
    strife = draft.strife
    lines = [strife.timing, strife.deed, strife.reaction, strife.escalation, draft.truth]
    lines += [line for f in draft.factions for line in (f.connection, f.resources, f.agenda)]
    lines += [line for v in draft.visitors for line in (v.who, v.why, v.want, v.know, v.offer)]
    said = [sentence for line in lines for sentence in sentences(line)]
    assert all(lines)
    assert [line for line in lines if SLIPS.search(line)] == []
    assert [sentence for sentence in said if sentence[0].islower()] == []
    assert [sentence for sentence in said if said.count(sentence) > 1] == []


def test_every_draft_for_the_sample_passes_the_check_and_reads_cleanly(saltgate, two_hundred):
    for drafts in two_hundred:
        assert len({structure(sheet) for sheet in drafts}) == 3
        for sheet in drafts:
            assert 4 <= len(sheet.factions) <= 6
            assert len({visitor.side for visitor in sheet.visitors}) == len(sheet.visitors)
            assert_good(saltgate, sheet)


def test_two_hundred_seeds_give_different_plots(two_hundred):
    firsts = [drafts[0] for drafts in two_hundred]
    assert len(set(map(structure, firsts))) >= 150
    runs = [firsts[start : start + 40] for start in range(161)]
    for forty in runs + [Random(n).sample(firsts, 40) for n in range(200)]:
        assert len({re.sub("\x01[^\x02]*", "", sheet.deed) for sheet in forty}) >= 34
        assert len({structure(sheet)[:2] for sheet in forty}) >= 8


def test_pins_hold_over_a_thousand_seeds(saltgate, monkeypatch):
    # With so few clusters to choose from, scoring cannot hide one that breaks a pin.
    monkeypatch.setattr("awen_core.power_plays.generator.search._CLUSTERS_A_DRAFT", 1)
    pins = {"instigator": "lantern house", "factions": ["The Grey Oars", "Old Torvrun"]}
    ready = search(saltgate, size=4, **pins)
    for seed in range(1000):
        names = [faction.name for faction in ready.plots(Random(seed), 1)[0].cluster.factions]
        assert names[0] == "The Lantern House"
        assert {"The Grey Oars", "Old Torvrun"} < set(names)


def test_a_pinned_deed_is_kept_word_for_word_and_casts_its_own_sides(saltgate):
    deed = "The Salt Runners sank a barge of the Tide Council {for fun}."
    for sheet in first_drafts(saltgate, 20, deed=deed, location="underwall"):
        draft = read_whole(sheet, {})
        assert (draft.strife.deed, draft.location) == (deed, "Underwall")
        assert structure(sheet)[:2] == ("The Salt Runners", "The Tide Council")
        assert findings(saltgate, sheet) == []


@pytest.mark.parametrize(
    ("request_", "named"),
    [
        ({"instigator": "Tide Council", "target": "the tide council"}, "both pinned to the Tide"),
        ({"instigator": "The Harbor Watch"}, "Did you mean The Harbour Watch"),
        (
            {"size": 3, "factions": ["Grey Oars", "Wall Gangs", "Salt Runners", "Old Torvrun"]},
            "the Grey Oars, the Wall Gangs, the Salt Runners and Old Torvrun",
        ),
    ],
)
def test_pins_that_cannot_all_hold_are_named(saltgate, request_, named):
    with pytest.raises(InvalidInput, match=named):
        search(saltgate, **request_)


def strangers(count):
    game = empty()
    for seed in range(count):
        game.run(CreateRandomCharacter(seed=seed))
    return game


@pytest.mark.parametrize("size", [None, 3, 10])
@pytest.mark.parametrize(
    "campaign",
    [empty, lambda: strangers(1), lambda: strangers(6), lambda: world(3), lambda: world(8)],
    ids=["empty", "one character", "bare sheets", "a world", "another"],
)
def test_any_campaign_gets_a_good_draft(campaign, size):
    game = campaign()
    for sheet in first_drafts(game, 15, size=size):
        assert len(sheet.factions) in ([size] if size else [4, 5, 6])
        assert_good(game, sheet)


def test_homebrew_traits_imply_groups_of_their_own():
    game = strangers(1)
    setting = search(game).inputs.setting
    roots = [
        SourceTrait(name="Pilot", kind=TraitKind.VOCATION, family="Commercial"),
        SourceTrait(name="Wavecaller", kind=TraitKind.PRAXIS, family="Tides"),
        SourceTrait(name="Skerry Folk", kind=TraitKind.CULTURE),
    ]
    setting = setting.but(heroes=[setting.heroes[0].but(roots=roots)])
    assert {group.name for group in list_groups(setting) if group.connections} == {
        "The Crossways Pilot Guild",
        "The Wavecaller Circle of Crossways",
        "The Skerry Folk Quarter of Crossways",
    }
    for seed in range(20):
        assert_good(game, write_drafts(PlotSearch(GeneratorInput(setting=setting)), seed, 1)[0])


def test_the_tables_own_words_are_on_the_sheet():
    game = strangers(1)
    game.run(CreateFaction(name="=1+1 {x}", agenda="To win <b>{0}</b>", resources="Nine spears"))
    for sheet in first_drafts(game, 10, instigator="=1+1 {x}"):
        ours = next(f for f in read_whole(sheet, {}).factions if f.name == "=1+1 {x}")
        assert ours.agenda.startswith("To win <b>{0}</b>. ")
        assert ours.resources.startswith("Nine spears. Also ")


def test_the_material_covers_the_book():
    catalog = book()
    entries = (*catalog.vocations, *catalog.affinities, *catalog.cultures)
    assert {e.name for e in (*entries, *catalog.vocation_categories)} <= set(material().implied)


def test_no_line_assumes_that_a_name_is_one_person_or_many():
    parties = "instigator|target|blamed|caught|schemer|other|foe|us|who"
    agreement = re.compile(rf"\{{({parties})\}}('s| (is|are|was|were|has|have)\b)", re.IGNORECASE)
    for file in (files("awen_core.power_plays") / "data").iterdir():
        text = file.read_text(encoding="utf-8")
        # A visitor comes to one character, so a reason may speak of them in the singular.
        text = re.sub(r"(?m)because = .*$", "", text)
        assert tomllib.loads(file.read_text(encoding="utf-8"))
        subjects = [
            m
            for m in agreement.finditer(text)
            if not text[: m.start()].endswith(("of ", "by ", "for ", "to ", "hurt "))
        ]
        assert [match[0] for match in subjects] == []


@pytest.mark.parametrize("hash_seed", ["1", "2"])
def test_the_draft_in_the_manual_is_what_any_process_gives(hash_seed, monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", hash_seed)
    page = Path("docs/power-plays.md").read_text(encoding="utf-8")
    printed = re.search(r"```markdown\n(.*?)```", page, re.DOTALL)[1]
    assert run(AWEN, "power-play", "--seed", "7").stdout == printed
