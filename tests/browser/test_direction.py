"""Right-to-left text, measured where the browser really puts it."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.support.needs import needs

pytestmark = needs(shutil.which("chromium"), "Chromium")

MET, BY = "פגשתי", "הנהר"
NOTE = f"{MET} Orla {BY}!"
WOLF, GUILD = "זאב", "גילדה"

# For each smallest element that shows all the words: those words from left to right.
_ORDERS = """(words) => {
  const shows = (element) => words.every((word) => element.textContent.includes(word));
  const left = (element, word) => {
    const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (!texts.nextNode().data.includes(word));
    const [range, start] = [new Range(), texts.currentNode.data.indexOf(word)];
    range.setStart(texts.currentNode, start);
    range.setEnd(texts.currentNode, start + word.length);
    return range.getBoundingClientRect().left;
  };
  return [...document.querySelectorAll("h1, h2, h3, p, li, dd, text")]
    .filter((element) => shows(element) && ![...element.querySelectorAll("p")].some(shows))
    .map((element) => words.toSorted((a, b) => left(element, a) - left(element, b)));
}"""


def places_showing(page, *left_to_right):
    """How many places show these words. Every one must have them in this order."""
    orders = page.evaluate(_ORDERS, list(left_to_right))
    assert orders == [list(left_to_right)] * len(orders)
    return len(orders)


@pytest.fixture
def look(server, visit):
    def look(client, path):
        bearer = {"Authorization": f"Bearer {client.token}"}
        page = visit("about:blank", extra_http_headers=bearer)
        page.route("**/favicon.ico", lambda route: route.fulfill(status=204))
        page.goto(f"{server.url}/v1/{path}")
        return page

    return look


def test_each_line_of_a_sheet_has_its_own_direction(guide, look):
    id = guide.add_character(NOTE)
    guide.do("updateCharacter", id=id, notes=f"I met {WOLF} there.\n{NOTE}")
    page = look(guide, f"characters/{id}/sheet.html")
    assert places_showing(page, BY, "Orla", MET) == 2
    assert places_showing(page, "I met", WOLF, "there") == 1


def test_an_edge_sheet_has_the_same(server, look):
    guide = server.admin.found(NOTE, ruleset="EDGE")
    sheet = dict.fromkeys(("endurance", "ego", "focus", "resources", "willpower"), 4)
    sheet |= {"name": "Mara", "archetype": NOTE, "notes": NOTE, "searchQuestions": [NOTE]}
    id = guide.do("edgeCreateCharacter", "EdgeCharacter { id }", **sheet)["id"]
    assert places_showing(look(guide, f"characters/{id}/sheet.html"), BY, "Orla", MET) == 4


def test_names_keep_their_places_in_a_power_plays_sentence(guide, look):
    fields = {"deed": NOTE, "reaction": f"{WOLF}, {GUILD} and others fled."}
    id = guide.do("createPowerPlay", "PowerPlay { id }", **fields)["id"]
    for name in (WOLF, GUILD):
        guide.do("setPowerPlayFaction", id=id, name=name)
    page = look(guide, f"power-plays/{id}/sheet.html")
    assert places_showing(page, BY, "Orla", MET) == 1
    assert places_showing(page, WOLF, GUILD, "fled") == 1


def test_a_label_runs_one_way_over_all_its_lines(guide, look):
    guide.do("createRegion", name=NOTE)
    wolves, guild = (guide.do("createFaction", "Faction { id }", name=n) for n in (WOLF, GUILD))
    agenda = f"{'א' * 18} Orla {BY}"
    guide.do("createFaction", name=NOTE, agenda=agenda, opposedBy=[wolves["id"], guild["id"]])
    campaign = f"campaigns/{guide.campaign_id}"
    assert places_showing(look(guide, f"{campaign}/map.svg"), BY, "Orla", MET) == 1
    assert places_showing(look(guide, f"{campaign}/factions.svg"), BY, "Orla") == 2


def test_the_table_page_sets_each_text_and_each_name_apart(server, guide, visit):
    wolf = guide.do("createOpponent", "Character { id }", name=WOLF, threat=2)["id"]
    guide.do("rollExchange", character=wolf, calls=[], threat=1, action=NOTE)
    page = visit(f"{server.url}/#token={guide.token}")
    page.get_by_role("button", name="Declare an action").click()
    page.get_by_label("What do you do?").fill(NOTE)
    expect(page.get_by_label("What do you do?")).to_have_css("direction", "rtl")
    assert places_showing(page, BY, "Orla", MET) == 1
    assert places_showing(page, WOLF, "against") == 1
    assert places_showing(page, WOLF, "shows") == 1
