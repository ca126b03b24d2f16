"""Work grows no faster than the campaign. It is counted in function calls, and never timed."""

import cProfile
import pstats
from functools import cache

import pytest

from awen_core.campaign.campaigns import StartCampaign
from awen_core.campaign.game import Game
from awen_core.campaign.groups import Group
from awen_core.campaign.viewers import GUIDE, SPECTATOR
from awen_core.catalog.homebrew import AddHomebrew, RemoveHomebrew
from awen_core.catalog.packs import FaultyPack
from awen_core.characters.character import Character
from awen_core.creation.guidance import guidance
from awen_core.creation.importing import ImportCharacter
from awen_core.creation.progress import progress
from awen_core.creation.questions import open_questions
from awen_core.creation.ties import Tie, ties_of
from awen_core.exchange import next_steps
from awen_core.exchange.exchanges import current_exchange
from awen_core.games import ENTITIES
from awen_core.injuries.series import due_series
from harness.dice import LoadedDice
from harness.large_campaigns import awen_campaign

campaign = cache(awen_campaign)


def calls_made_by(work, *arguments):
    profile = cProfile.Profile()
    profile.runcall(work, *arguments)
    return pstats.Stats(profile).total_calls


def assert_linear(count_work):
    """Four times the size, each with its caches warm. A square would be 16 times the work."""
    for size in (1, 4):
        count_work(size)
    assert count_work(4) < 5.5 * count_work(1)


def views(kind):
    return lambda table: [entity.view(table) for entity in table.visible(ENTITIES[kind])]


def for_each(kind, work):
    return lambda table: [work(table, entity) for entity in table.visible(ENTITIES[kind])]


READS = {
    **{kind: views(kind) for kind in ("character", "tie", "project", "faction", "power play")},
    "ties": for_each("character", lambda table, each: ties_of(table, each.id)),
    "questions": for_each("character", open_questions),
    "guidance": for_each("draft", guidance),
    "progress": progress,
    "series": lambda table: list(due_series(table)),
}


@pytest.mark.parametrize("viewer", [GUIDE, SPECTATOR], ids=["guide", "spectator"])
@pytest.mark.parametrize("read", READS)
def test_a_read_grows_with_the_campaign(read, viewer):
    assert_linear(lambda size: calls_made_by(READS[read], campaign(size / 50).table(viewer)))


def test_an_exchanges_turns_grow_with_the_conditions():
    def turns(table, id):
        return list(next_steps.turns(table, current_exchange(table, id)))

    def count_work(size):
        game = campaign(0.02).fork(LoadedDice())
        for number in range(45 * size):
            game.do("setCondition", name=f"Smoke {number}", rating=number % 10 + 1)
        return calls_made_by(turns, game.table(), game.ids("exchange")[0])

    assert_linear(count_work)


@pytest.mark.parametrize("span", ["round", "week"])
def test_ending_time_grows_with_the_campaign(span):
    def count_work(size):
        game = campaign(size / 50).fork(LoadedDice())
        for id in game.ids("character"):
            game.do("putOutOfPlay", character=id, span="round")
        return calls_made_by(lambda: game.do("endTime", span=span))

    assert_linear(count_work)


def test_importing_a_character_grows_with_their_groups():
    def count_work(size):
        groups = [Group(id=f"g{n}", name=f"Crew {n}") for n in range(100 * size)]
        ties = [Tie(id=f"t{g.id}", character="c", group=g.id, relation="ally") for g in groups]
        command = ImportCharacter.from_entities([Character(id="c", name="Askr"), *groups, *ties])
        return calls_made_by(Game(StartCampaign(name="New"), LoadedDice()).run, command)

    assert_linear(count_work)


def pack_of(count, trait):
    vocations = [{"name": f"Trade {n}", "category": "Menial"} for n in range(count)]
    boon = {"effect": "boost", "trigger": {"traits": [trait] * 5}}
    return {"vocations": vocations, "boons": [boon | {"name": f"Knack {n}"} for n in range(count)]}


def test_adding_and_removing_homebrew_grow_with_the_pack(game):
    def add_and_remove(pack):
        game.run(AddHomebrew(pack=pack))
        names = [{"section": s, "name": entry["name"]} for s in pack for entry in pack[s]]
        game.run(RemoveHomebrew(entries=names))

    assert_linear(lambda size: calls_made_by(add_and_remove, pack_of(60 * size, "trade0")))


def test_refusing_homebrew_grows_with_the_pack(game):
    def refuse(pack):
        with pytest.raises(FaultyPack, match="Did you mean Raider"):
            game.run(AddHomebrew(pack=pack))

    assert_linear(lambda size: calls_made_by(refuse, pack_of(100 * size, "Raidre")))


def test_a_pack_with_too_many_faults_to_list_is_told_their_number(game):
    with pytest.raises(FaultyPack, match="has 20,001 faults"):
        game.run(AddHomebrew(pack={"vocations": [0] * 20_001}))
