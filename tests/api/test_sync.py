import pytest

from awen_api.context import RequestContext
from awen_api.features import revisions
from awen_api.features.sample import add_sample
from awen_api.storage.log import Position
from harness.databases import sqlite_only
from tests.support.phone import Phone
from tests.support.queries import counting_queries


@pytest.fixture
def sample(service):
    return add_sample(service)


@pytest.fixture
def host(anyone, sample):
    return anyone.using(sample.tokens["guide"])


@pytest.fixture
def phone(anyone, sample):
    phone = Phone(anyone.using(sample.tokens["player"]))
    phone.sync()
    return phone


@pytest.mark.parametrize("going", [("deleteFaction", {}), ("updateFaction", {"hidden": True})])
def test_a_faction_that_goes_while_a_phone_is_offline_is_dropped_with_its_ties(host, phone, going):
    watch = host.campaign("factions { id }")["factions"][0]["id"]
    assert watch in str(phone.sync())
    host.do(going[0], id=watch, **going[1])
    assert watch not in str(phone.sync())
    assert {change["kind"] for change in phone.heard if change["removed"]} == {"faction", "tie"}


def test_what_happens_out_of_sight_sends_nothing_not_even_a_notice(host, phone):
    hidden = host.campaign("factions { id }")["factions"][-1]["id"]
    host.do("updateFaction", id=hidden, agenda="Worse")
    host.do("deleteFaction", id=hidden)
    phone.sync()
    assert phone.heard == []


@pytest.mark.parametrize("page", [60_000, revisions.SPAN_BYTES])
@pytest.mark.parametrize("every", [1, 4, 100])
def test_a_phone_that_catches_up_holds_what_a_new_one_would(
    host, phone, sample, monkeypatch, page, every
):
    monkeypatch.setattr(revisions, "SPAN_BYTES", page)
    world = host.campaign("factions { id } regions { id }")
    jif, coast, hidden = (
        sample.characters[1],
        world["regions"][0]["id"],
        world["factions"][-1]["id"],
    )
    steps = [
        ("rollExchange", {"character": jif, "calls": ["Thief"], "threat": 2}),
        ("updateFaction", {"id": hidden, "hidden": False}),
        ("updateCharacter", {"id": jif, "hidden": True}),
        ("updateSite", {"region": coast, "marker": "TRIANGLE", "hidden": True}),
        ("updateCharacter", {"id": jif, "hidden": False}),
        ("deleteRegion", {"id": coast}),
        ("undo", {}),
        ("updateFaction", {"id": hidden, "hidden": True}),
        ("deleteCharacter", {"id": jif}),
    ]
    for number, (mutation, fields) in enumerate(steps, start=1):
        host.do(mutation, **fields or host.campaign("revision"))
        if number % every == 0 or number == len(steps):
            assert phone.sync() == Phone(phone.client).sync()


def test_graphql_gives_the_same_changes_with_their_types(host, phone):
    host.do("createNote", name="Tide tables", hidden=False)
    fields = "{ changes { data entity { ... on Note { name } } } }"
    query = f"changes(since: {phone.revision}) {fields}"
    (change,) = phone.client.campaign(query)["changes"]["changes"]
    phone.sync()
    assert change == {"data": phone.heard[0]["data"], "entity": {"name": "Tide tables"}}


def test_a_copy_of_the_campaign_has_the_revision_at_which_its_details_last_changed(guide, player):
    phone, key = Phone(player), ("campaign", guide.campaign_id)
    renamed = guide.command("updateCampaign", name="The Amber Road")["revision"]
    guide.command("createNote", name="Tides")
    assert phone.sync()[key]["revision"] == renamed
    guide.command("createNote", name="Tolls")
    assert phone.sync()[key] == Phone(player).sync()[key]
    assert phone.revision == renamed + 2


def test_the_campaign_as_a_graphql_object_has_one_revision_wherever_it_is_reached(guide):
    guide.command("createNote", name="Tides")
    fields = "{ changes { entity { ... on Campaign { revision } } } }"
    found = guide.campaign(f'revision changes(since: 0, kinds: ["campaign"]) {fields}')
    assert found["changes"]["changes"] == [{"entity": {"revision": found["revision"]}}]


def test_a_revision_from_the_future_asks_for_a_fresh_start(phone):
    response = phone.client.get(phone.path, params={"since": 10**6})
    assert (response.status_code, "from 0" in response.json()["detail"]) == (409, True)


def test_longer_lists_take_no_more_queries(admin):
    def queries(characters):
        guide = admin.found()
        guide.do("createRandomWorld", seed=1, characters=characters)
        for character in guide.campaign("characters { id }")["characters"]:
            guide.do("rollExchange", character=character["id"], calls=[], threat=1)
        spectator = guide.invite("SPECTATOR")
        with counting_queries() as counted:
            spectator.campaign(
                "exchanges { nodes { account } } ties { id }"
                " characters { answers { key } ties { id } }"
                " history { nodes { command } } changes(since: 0) { revision }"
            )
        return len(counted)

    assert queries(20) <= queries(10)


def test_search_ignores_case_and_accents_and_what_is_hidden(host, phone):
    host.do("createOpponent", name="Þórunn the Hídden", threat=2)
    found = phone.client.campaign('search(name: "HIDDEN") { kind name }')["search"]
    assert found == [{"kind": "character", "name": "Þórunn the Hídden"}]
    assert (
        phone.client.campaign('search(name: "salt gate") { kind }')["search"][0]["kind"] == "site"
    )


def test_a_phone_learns_that_an_open_hand_has_lost_its_gear(guide, player):
    hel, jif = guide.add_character(), guide.add_character("Jif")
    rope = {"name": "Rope", "effect": "PLACE_DIE", "durability": "ONE_USE", "rating": 3}
    guide.do("grantGear", character=hel, **rope)
    climb = guide.do("declareExchange", "Exchange { id }", character=hel)["id"]
    guide.do("useGear", exchange=climb, side="ACTOR", place="Rope")
    since = player.campaign("revision")["revision"]
    guide.do("handOverGear", character=hel, gear="Rope", to=jif)
    page = player.get(f"/v1/campaigns/{player.campaign_id}/changes", params={"since": since})
    (hand,) = (each["data"]["actor"] for each in page.json()["changes"] if each["id"] == climb)
    assert (hand["place"], hand["dropped"]) == (None, ["Rope"])


def test_hiding_an_unused_marker_leaves_a_players_history_as_it_was(guide, player):
    region = guide.do("createRegion", "Region { id }", name="Fen")["id"]
    history = "history { nodes { command touched { after } } }"
    before = player.campaign(history)
    guide.do("updateSite", region=region, marker="CIRCLE", name="Lair", hidden=True)
    assert player.campaign(history) == before


def test_hiding_a_site_does_not_point_at_its_region(host, phone):
    region = host.do("createRegion", "Region { id }", name="Moor")["id"]
    beside = host.do("createRegion", "Region { id }", name="Fen", neighbours=[region])["id"]
    held = phone.sync()
    host.do("updateSite", region=region, marker="SQUARE", name="Lair", hidden=True)
    assert phone.sync() == held
    assert phone.heard == []
    assert Phone(phone.client).sync() == held

    host.do("deleteRegion", id=beside)
    assert phone.sync()["region", region]["neighbours"] == []


@sqlite_only
def test_a_page_costs_the_database_the_same_however_long_the_log_after_it(guide, service):
    def steps_for_the_first_revision():
        steps = []
        with RequestContext(service, f"Bearer {guide.token}") as context:
            log, sqlite = context.campaign.log, context.connection.connection.driver_connection
            sqlite.set_progress_handler(lambda: steps.append(1), 1)
            assert len(log.batch_of_outlines(Position(1), 1)) == 1
            sqlite.set_progress_handler(None, 1)
        return len(steps)

    guide.command("createNote", name="First")
    at_first = steps_for_the_first_revision()
    for _ in range(20):
        guide.command("createNote", name="Later")
    assert steps_for_the_first_revision() <= at_first + 10
