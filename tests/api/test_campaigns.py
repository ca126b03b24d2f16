import pytest

NAMES = ["D'Arcy", "Þórunn", "Ёлка", "李", "<b>Jif</b>", "=1+1"]


@pytest.mark.parametrize("kind", ["Faction", "Region"])
def test_creating_changing_and_deleting(guide, kind):
    field = f"{kind.lower()}s"
    ids = [guide.do(f"create{kind}", f"{kind} {{ id }}", name=name)["id"] for name in NAMES]
    guide.do(f"update{kind}", id=ids[0], name="Renamed")
    guide.do(f"delete{kind}", id=ids[1])
    listed = guide.campaign(f"{field} {{ name }}")[field]
    assert [entry["name"] for entry in listed] == ["Renamed", *NAMES[2:]]


def test_a_sheet_over_rest_has_its_traits_and_an_etag_that_follows_it(guide):
    heidrun = guide.add_character()
    path = f"/v1/characters/{heidrun}/sheet"
    response = guide.get(path)
    sheet, unchanged = response.json(), {"If-None-Match": response.headers["etag"]}
    assert (sheet["ruleset"], sheet["name"], sheet["wealth"]) == ("awen", "Heidrun", 50)
    assert [(t["name"], t["rating"], t["kind"]) for t in sheet["traits"][:4]] == [
        ("Jotunn", 4, "kith"),
        ("Seafarers", 3, "culture"),
        ("Duellist", 3, "praxis"),
        ("Enforcer", 2, "vocation"),
    ]
    assert guide.get(path, headers=unchanged).status_code == 304
    guide.do("updateCharacter", id=heidrun, wealth=7)
    assert guide.get(path, headers=unchanged).json()["wealth"] == 7
    guide.do("deleteCharacter", id=heidrun)
    assert guide.get(path).status_code == 404


def test_an_exchange_over_rest_shows_every_die_compared(guide, dice):
    roll = {"character": guide.add_character(), "calls": ["raider", "Jotunn"], "threat": 1}
    dice.load(36, 5)
    response = guide.post(f"/v1/campaigns/{guide.campaign_id}/exchanges", json=roll)
    exchange = response.json()
    assert response.status_code == 201
    assert (exchange["actor"]["faces"], exchange["opposition"]["faces"]) == ([6, 3], [5])
    assert (exchange["winner"], exchange["successes"]) == ("actor", 2)


def test_exchanges_are_paged_back_from_the_latest_and_hidden_ones_leave_no_gap(guide, player):
    seen, unseen = guide.add_character(), guide.add_character("Lurker", hidden=True)
    for threat in range(1, 6):
        for character in (seen, unseen):
            guide.do("rollExchange", character=character, calls=[], threat=threat)
    pages, before = [], "null"
    while before != '"None"':
        page = player.campaign(
            f"exchanges(last: 2, before: {before}) {{ cursor nodes {{ successes }} }}"
        )
        pages.append([node["successes"] for node in page["exchanges"]["nodes"]])
        before = f'"{page["exchanges"]["cursor"]}"'
    assert pages == [[4, 5], [2, 3], [1]]


def test_deleting_a_campaign_leaves_nothing_of_it(admin, guide, stored_text):
    kept = admin.found("Kept")
    guide.add_character()
    id = guide.campaign_id
    guide.do("deleteCampaign", id=id)
    assert id not in stored_text()
    assert kept.campaign("name") == {"name": "Kept"}


def test_the_catalog_is_the_same_through_graphql_and_rest(anyone):
    rest = anyone.get("/v1/catalog").json()
    sections = ("kiths", "cultures", "affinities", "praxes", "boons", "vocations", "injuries")
    fields = ("name", "aliases", "description", "applies")
    selection = " ".join(f"{section} {{ {' '.join(fields)} }}" for section in sections)
    assert anyone.query(f"{{ catalog {{ {selection} }} }}")["catalog"] == {
        section: [{field: entry[field] for field in fields} for entry in rest[section]]
        for section in sections
    }


def test_odds_need_no_token(anyone):
    assert anyone.get("/v1/odds?dice=4&against=3").json()["win_exact"] == "173483/279936"
    rest = anyone.get("/v1/odds?dice=4&against=3&helpers=2&helpers=1&against_place=5").json()
    graph = anyone.query(
        "{ odds(actor: {dice: 4, helpers: [2, 1]}, opposition: {dice: 3, place: 5}) { winExact } }"
    )
    assert graph["odds"]["winExact"] == rest["win_exact"] != "173483/279936"
