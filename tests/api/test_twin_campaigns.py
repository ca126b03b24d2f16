"""A campaign is played twice, with different secrets, and its table cannot tell which is which."""

from contextlib import closing
from itertools import zip_longest
from random import Random

import pytest
from sqlalchemy import make_url
from starlette.testclient import TestClient

from awen_api.app import create_app
from awen_api.service import Service
from awen_api.storage.database import Database
from harness.clients import ADMIN_KEY
from harness.databases import database_for
from harness.dice import LoadedDice
from harness.sheets import RAIDER, rated
from tests.support.edge import STARTING
from tests.support.twins import Twin

WOUND = {"outcome": "INJURE", "injury": {"name": "Wounded"}}
OPEN_EXCHANGES = """{ campaign { openExchanges {
    successes account obstacle odds { win } turns { side may available { name } best { name } }
    room { family count ratings elsewhere spread completesSeries }
} } }"""


def build_the_world(twin):
    """Gives a region with a hidden site, and the id of a hidden faction or a hidden note."""
    either = twin.either
    region = twin.does("createRegion", name="The Shoals", coastal=True)
    lair = {"name": either("Eel Cave", "The Drowned Chapel"), "hidden": True}
    twin.does("updateSite", region=region, marker=either("CIRCLE", "SQUARE"), **lair)
    cabal = twin.does(either("createFaction", "createNote"), name="The Eels", hidden=True)
    secrets = {"opposedBy": either([cabal], []), "guideNotes": either("Bribed.", "Honest. " * 99)}
    watch = twin.does("createFaction", name="The Watch", **secrets)
    twin.does("updateFaction", id=watch, guideNotes=either("A slip", "Another"))
    twin.does("undo", **twin.guide.campaign("revision"))
    letter = twin.does("createNote", name=either("A forgery", "The will"), text=either("No", "Yes"))
    twin.does("updateNote", id=letter, name="A letter", text="Come at dusk.", hidden=False)
    return region, cabal


def play_awen(twin):
    either = twin.either
    region, cabal = build_the_world(twin)
    sheet = {"traits": rated(RAIDER), "guideNotes": either("Doomed.", "The heir.")}
    hero = twin.does("createCharacter", name="Heidrun", player=twin.seat, **sheet)
    villain = twin.does("createCharacter", name=either("Eyvind", "Ragna"), hidden=True, **sheet)
    twin.does("setScene", present=either([hero, villain], [hero]))
    twin.does("createTie", character=hero, group={"name": either("Reeds", "Gulls")}, hidden=True)
    twin.tries("createTie", character=hero, group={"name": "Reeds"})
    plot = {"title": either("Salt", "Smoke"), "truth": either("The mayor.", "Nobody.")}
    play = twin.does("createPowerPlay", deed="The chain was cut.", **plot)
    twin.does("revealPowerPlay", id=play, parts=[{"section": "DEED"}])
    roll_against_hidden_threats(twin, hero)
    project = work_on_a_project(twin, hero)
    beast, mauling = be_attacked(twin, hero, villain)
    ask_for_advice(twin, hero, beast, project)
    twin.sweep(cabal, hero, villain, beast, project, mauling, play)
    place_a_hub(twin, region)


def place_a_hub(twin, region):
    draft = twin.plays("startDraft", name="Jif")
    twin.plays("chooseKith", draft=draft, kith="Striga")
    twin.plays("chooseAffinities", draft=draft, affinities=["Steel Sign", "Alchemy"])
    twin.tries("placePraxisHub", praxis="Duellist", region=region, marker="CIRCLE", name="The Hall")
    twin.asks("{ campaign { regions { sites { marker name description hidden praxes } } } }")


def roll_against_hidden_threats(twin, hero):
    """A loss with no dice, a loss with a 1, a win, and a win after a dead heat in only one twin."""
    either, threat = twin.either, twin.either(37, 12)
    for calls, against, faces in (
        ([], threat, ["6" * threat]),
        (["Jotunn"], threat, [1, "5" * threat]),
        (["Jotunn"], threat, [6, either("2", "3") * threat]),
        (["Jotunn"], either(1, 3), either([6, 6, 6, 1], [6, 321])),
    ):
        exchange = twin.plays("declareExchange", character=hero, takesTurn=False)
        twin.does("respondToExchange", exchange=exchange, threat=against, threatHidden=True)
        twin.plays("callTraits", exchange=exchange, side="ACTOR", calls=calls)
        twin.does("readyHand", exchange=exchange, side="OPPOSITION")
        twin.asks(OPEN_EXCHANGES)
        twin.dice.load(*faces)
        twin.plays("rollDice", exchange=exchange)
    twin.dice.load(either(6, 1), either(11, 66))
    unnoticed = {"action": either("Listen", "Smell smoke"), "hidden": True}
    twin.does("rollExchange", character=hero, calls=["Jotunn"], threat=2, **unnoticed)


def work_on_a_project(twin, hero):
    threat = twin.either(9, 4)
    terms = {"name": "A wall", "target": 9, "threat": threat, "threatHidden": True}
    project = twin.does("startProject", character=hero, **terms)
    work = {"calls": ["Jotunn"], "stakes": {"outcome": "PROGRESS", "project": project}}
    for ours, theirs in ((1, "4"), (6, "2")):
        twin.dice.load(ours, theirs * threat)
        twin.plays("rollExchange", character=hero, **work)
        twin.does("endTime", span="DAY")
    return project


def be_attacked(twin, hero, villain):
    """The villain's blow lands. The beast's is left for the Guide to place."""
    either, attack = twin.either, {"target": hero, "stakes": WOUND}
    both = ["Seafarers", "Jotunn"]
    blow = {"calls": either(["Jotunn"], both), "action": either("A knife", "A cudgel")}
    twin.dice.load(either(6, 51), 42)
    stab = twin.does("rollExchange", character=villain, response={"calls": both}, **blow, **attack)
    twin.does("allocate", exchange=stab, injuries=[{"rating": 1}])
    threat = either(7, 3)
    beast = twin.does("createOpponent", name="Beast", threat=threat, threatHidden=True)
    twin.dice.load("6" * threat)
    mauling = twin.does("rollExchange", character=beast, **attack)
    twin.asks(OPEN_EXCHANGES)
    return beast, mauling


def ask_for_advice(twin, hero, beast, project):
    roll = f'character: "{hero}", calls: ["Jotunn"]'
    for question in (
        f'roll: {{{roll}}}, against: {{target: "{beast}"}}',
        f'roll: {{{roll}, stakes: {{outcome: PROGRESS, project: "{project}"}}}}',
        f'roll: {{{roll}, help: [{{creature: "{beast}"}}]}}, against: {{threat: 2}}',
    ):
        twin.asks(f"{{ purchaseAdvice(input: {{{question}}}) {{ __typename }} }}")
    twin.tries("simulateFight", party=[{"character": hero}], foes=[{"character": beast}])
    twin.tries("simulateProject", worker={"character": hero}, project=project)


def play_edge(twin):
    either = twin.either
    region, cabal = build_the_world(twin)

    def roll(character, mutation="edgeTakeRisk", **more):
        return twin.does(
            mutation, character=character, **{"position": "DARING", "entered": 9} | more
        )

    isaude = twin.plays("edgeCreateCharacter", name="Isaude", **STARTING)
    twin.does("edgeCorrectCharacter", id=isaude, guideNotes=either("Doomed.", "The heir.\n" * 80))
    sheet = STARTING | {"name": either("Corvin", "Maud"), "ego": either(1, 9), "hidden": True}
    spy = twin.does("edgeCreateCharacter", **sheet)
    doom = twin.does("edgeCreateClock", name=either("War", "Flood"), size=either(4, 9), hidden=True)
    twin.plays("edgeTravel", character=isaude, to={"region": region})

    unnoticed = roll(isaude, hidden=True, intent=either("Taste", "Sniff"), entered=either(3, 10))
    words = either("The duke's poison", "Bad oysters")
    twin.does("edgeTakeConsequence", roll=unnoticed, harm="ENDURANCE", amount=8, words=words)
    ambush = roll(spy, position=either("DARING", "DOMINANT"))
    twin.does("edgeTakeBonus", roll=ambush, harm="EGO", amount=4, target=isaude, words=words)
    twin.does("edgeDealHarm", character=spy, attribute="EGO", amount=either(2, 13), cause=words)
    rally = roll(isaude, "edgeRally", ally=spy, willpower=either(1, 5))
    twin.does("edgeTakeBonus", roll=rally, advantage=either("Hope", "Spite"), target=spy)
    twin.does("edgeTakeConsequence", roll=rally, clock=doom, words="A bell rings.")

    poison, slight = twin.guide.get(f"/v1/characters/{isaude}/sheet").json()["pending_harm"]
    twin.plays("edgeResistWithEdge", harm=poison, edge=2)
    twin.plays("edgeRollResistance", harm=poison, entered=2)
    twin.does("edgeSettleHarm", harm=poison)
    leap = twin.plays("edgeTakeRisk", character=isaude, position="DARING", entered=12)
    twin.tries("edgeTakeBonus", roll=leap, clock=doom)
    twin.tries("edgeTakeBonus", roll=leap, harm="EGO", target=spy)
    twin.tries("edgeRally", character=isaude, ally=spy, position="DARING")
    twin.plays("edgeCreateCharacter", name="Corvin", **STARTING)
    twin.sweep(cabal, isaude, spy, slight, unnoticed)


@pytest.fixture
def played(tmp_path, monkeypatch):
    """Plays a twin on a service of its own. Gives its table's replies, and some secrets."""
    ids = Random()
    monkeypatch.setattr("secrets.token_hex", lambda length: ids.randbytes(length).hex())

    def play(ruleset, script, number):
        (folder := tmp_path / str(number)).mkdir()
        with closing(Database(make_url(database_for(folder)))) as database:
            database.migrate()
            service = Service(database, ADMIN_KEY, LoadedDice())
            with TestClient(create_app(service)) as http:
                script(twin := Twin(http, service.dice, ids, ruleset, number))
                return twin.replies, twin.guide.campaign("notes { name } factions { guideNotes }")

    return play


def parting(one, other):
    """Two replies, around where they first differ."""
    at = next(n for n, (a, b) in enumerate(zip_longest(one, other)) if a != b)
    return " | ".join(reply[max(0, at - 50) : at + 70] for reply in (one, other))


@pytest.mark.parametrize(
    ("ruleset", "script"), [("awen", play_awen), ("edge", play_edge)], ids=["awen", "edge"]
)
def test_different_secrets_get_the_same_replies(played, ruleset, script):
    (first, secrets), (second, other_secrets) = (played(ruleset, script, n) for n in (0, 1))
    assert secrets != other_secrets
    assert [reply for _, reply in first if "GRAPHQL_" in reply or "INTERNAL" in reply] == []
    differences = [
        f"{asked[:70]}: {parting(one, other)}"
        for (asked, one), (_, other) in zip(first, second, strict=True)
        if one != other
    ]
    assert not differences, "\n".join(differences)
