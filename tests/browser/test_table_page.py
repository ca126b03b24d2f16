import re
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from harness.clients import ADMIN_KEY
from harness.processes import Server, free_port
from tests.support.needs import needs

pytestmark = needs(shutil.which("chromium"), "Chromium")

PHONE = {"width": 360, "height": 740}
BLOCK_STORAGE = """
    for (const name of ["localStorage", "sessionStorage", "indexedDB"])
      Object.defineProperty(window, name, {get() { throw new DOMException("", "SecurityError"); }});
    Object.defineProperty(document, "cookie", {get: () => "", set() {}});
"""


def link(client):
    return f"{str(client.http.base_url).rstrip('/')}/#token={client.token}"


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def seated(guide, name="Heidrun"):
    """A player, and the id of their character."""
    player = guide.invite("PLAYER", "North")
    seat = player.query("{ me { player } }")["me"]["player"]
    return player, guide.add_character(name, player=seat)


def test_anyone_can_work_out_odds_and_search_the_catalog(server, visit):
    page = visit(server.url)
    button(page, "Odds").click()
    expect(page.get_by_text("The actor wins 62% of the time")).to_be_attached()
    page.get_by_label("Dice", exact=True).first.fill("3")
    expect(page.get_by_text("The actor wins 50% of the time")).to_be_attached()
    expect(page.get_by_alt_text("each number of successes")).not_to_have_js_property(
        "naturalWidth", 0
    )
    button(page, "Catalog").click()
    page.get_by_label("Search").fill("chill fortitude")
    expect(page.get_by_role("heading", name="Jotunn")).to_be_visible()
    expect(page.get_by_role("heading", name="Duergar")).to_be_hidden()


def test_a_guide_and_a_player_fight_an_exchange(guide, visit):
    player, heidrun = seated(guide)
    axe = {"name": "Axe", "effect": "PLACE_DIE", "durability": "PERMANENT", "rating": 5}
    guide.do("grantGear", character=heidrun, **axe)
    guides, players = visit(link(guide)), visit(link(player), viewport=PHONE)
    guides.get_by_text("Add an opponent").click()
    guides.get_by_label("Opponent's name").fill("Wolf")
    button(guides, "Add the opponent").click()

    button(players, "Declare an action").click()
    players.get_by_label("Target").select_option(label="Wolf")
    players.get_by_label("On a win").select_option(label="Injure the target")
    expect(players.get_by_label("Injury")).to_contain_text("Wounded")
    button(players, "Declare").click()
    button(guides, "Respond").click()

    players.get_by_role("button", name="Raider").click()
    expect(players.get_by_text("Heidrun wins 17% of the time")).to_be_visible()
    players.get_by_role("button", name="Jotunn").click()
    players.get_by_role("button", name="Axe").click()
    expect(guides.get_by_text("Axe places a 5.").first).to_be_visible()
    expect(guides.get_by_label("Heidrun's hand")).to_contain_text("2 dice")

    button(guides, "Ready").click()
    expect(button(players, "Roll the dice")).to_be_visible()

    # The table's own dice settle who wins.
    [exchange] = guide.campaign("openExchanges { id }")["openExchanges"]
    for side, faces in (("ACTOR", [6, 4]), ("OPPOSITION", [6, 2, 1])):
        guide.do("readyHand", exchange=exchange["id"], side=side, entered={"faces": faces})
    button(players, "Roll the dice").click()
    for page in (guides, players):
        expect(page.locator(".mark")).to_have_text(["tie", "+1", "+1"])
        expect(page.get_by_role("article")).to_contain_text("Heidrun wins with 2 successes")
    button(players, "1").click()
    button(players, "7").click()
    button(players, "Place 2 of 2").click()
    expect(guides.locator(".injuries").last).to_have_text("Wounded 1 7")
    assert players.evaluate("document.documentElement.scrollWidth") == PHONE["width"]

    button(guides, "Undo the last change").click()
    expect(button(players, "All low")).to_be_visible()


@pytest.mark.parametrize("allowed", [True, False])
def test_a_player_is_offered_successes_to_buy_only_where_the_project_allows(guide, visit, allowed):
    player, heidrun = seated(guide)
    terms = {"character": heidrun, "target": 9, "threat": 0, "allowsWealth": allowed}
    poem = guide.do("startProject", "Project { id }", name="A poem", **terms)["id"]
    stakes = {"outcome": "PROGRESS", "project": poem}
    exchange = guide.do("declareExchange", "Exchange { id }", character=heidrun, stakes=stakes)[
        "id"
    ]
    guide.do("callTraits", exchange=exchange, side="ACTOR", calls=["Jotunn"])
    guide.do("rollDice", exchange=exchange)
    guides, players = visit(link(guide)), visit(link(player))
    expect(guides.get_by_label("Successes to buy")).to_be_visible()
    expect(button(players, "Take the successes")).to_be_visible()
    expect(players.get_by_label("Successes to buy")).to_have_count(int(allowed))


def test_a_targeted_player_responds_and_a_series_takes_its_turn(guide, visit):
    player, heidrun = seated(guide)
    guides, players = visit(link(guide)), visit(link(player))
    guide.do("declareExchange", threat=2, target=heidrun, action="The roof falls.")
    button(players, "Respond").click()
    players.get_by_role("button", name="Jotunn").click()
    button(players, "Roll the dice").click()
    expect(guides.locator(".outcome")).to_be_visible()

    guide.do("setInjuries", character=heidrun, family={"name": "Wounded"}, ratings=[1, 2, 3, 4])
    button(guides, "Trigger it").click()
    expect(players.locator("p.warning")).to_contain_text("out of play: 100% in all")
    players.get_by_role("button", name="Jotunn").click()
    button(players, "Roll the dice").click()
    expect(guides.locator(".outcome")).to_have_count(2)
    button(guides, "End the day").click()
    expect(players.get_by_text("Day 2")).to_be_visible()


def test_a_campaign_is_started_and_a_player_makes_a_character(server, visit, complaints):
    guides = visit(server.url)
    guides.get_by_label("Campaign name").fill("The Thaw")
    guides.get_by_label("Admin key").fill(ADMIN_KEY)
    button(guides, "Start the campaign").click()
    guides.get_by_label("Regions").fill("1")
    button(guides, "Draw a blank map").click()
    button(guides, "Begin play here").click()
    button(guides, "Shared experiences").click()
    guides.get_by_label("Their name").fill("North")
    guides.get_by_label("A link that keeps working").check()
    button(guides, "Invite them").click()

    page = visit(guides.get_by_label("North's link", exact=True).input_value(), viewport=PHONE)
    button(page, "Make a character").click()
    assert "token" not in page.url
    page.get_by_label("Name", exact=True).fill("Hel")
    button(page, "Make one step by step").click()

    def choose(*options):
        for option in options:
            button(page.get_by_label("Options"), option).click()
        button(page, f"Choose {', then '.join(options)}").click()
        expect(page.locator(".entry")).to_have_count(0)

    for option in ("Jotunn", "Polar Ones", "Polar Ones"):
        choose(option)
    page.get_by_label("Name the region").fill("The Shelf")
    page.get_by_label("Its terrain").fill("glacier")
    page.get_by_label("Their chief settlement").fill("Starvault")
    button(page, "Place the culture").click()
    choose("Sigils", "Oathbinding")
    choose("Ice-fog Walker")
    choose("Calm-Keeper")
    choose("Apprentice (Arcanist)", "Arcanist", "Elect")
    for trait in ("Spy", "Rebel", "Green Caller"):
        choose(trait)
    button(page, "Finish").click()
    expect(
        page.frame_locator("iframe").get_by_role("heading", name="Hel", exact=True)
    ).to_be_visible()

    page.reload()
    page.get_by_text("Buy gear").click()
    page.get_by_label("What it is").fill("Star charts")
    button(page, "Buy").click()
    expect(page.frame_locator("iframe").get_by_text("Star charts")).to_be_visible()

    button(guides, "Revoke North's link").click()
    expect(page.get_by_role("alert")).to_contain_text("opens no table")
    complaints[:] = [each for each in complaints if "401" not in each]


def test_the_guide_makes_a_random_world_and_adopts_a_power_play(guide, visit):
    page = visit(f"{link(guide)}&view=guide")
    button(page, "Make a random world").click()
    button(page, "Power plays").click()
    button(page, "Write three drafts").click()
    button(page, "Keep this draft").click()
    button(page, "Adopt its factions").click()
    expect(page.get_by_role("alert")).to_contain_text("now the campaign's")
    faction = guide.campaign("factions { name }")["factions"][-1]["name"]
    expect(page.frame_locator("iframe").locator("body")).to_contain_text(faction)
    button(page, "World").click()
    for picture in ("The map", "Who opposes whom"):
        expect(page.get_by_alt_text(picture)).not_to_have_js_property("naturalWidth", 0)


def test_an_edge_campaign_shows_its_sheets(server, visit):
    guide = server.admin.found(ruleset="EDGE")
    tracks = dict.fromkeys(("endurance", "ego", "focus", "resources", "willpower"), 3)
    guide.do("edgeCreateCharacter", name="Sigrun", **tracks)
    page = visit(link(guide))
    expect(page.get_by_text("This campaign plays Edge")).to_be_visible()
    expect(page.frame_locator("iframe").get_by_role("heading", name="Sigrun")).to_be_visible()


def test_a_name_that_looks_like_markup_stays_text(guide, visit):
    player, _ = seated(guide, "<b>Jif</b>")
    page = visit(link(player))
    button(page, "Quick roll").click()
    page.get_by_role("button", name="Jotunn").click()
    expect(page.get_by_text(re.compile(r"<b>Jif</b> wins \d+% of the time"))).to_be_visible()
    button(page, "Roll").click()
    expect(page.locator(".account")).to_contain_text("<b>Jif</b> calls Jotunn")
    button(page, "Characters").click()
    expect(page.frame_locator("iframe").get_by_role("heading", name="<b>Jif</b>")).to_be_visible()


def test_the_page_catches_up_after_the_server_restarts(tmp_path, visit, complaints):
    port = free_port()
    with Server(tmp_path, "--port", port) as first:
        guide = first.admin.found()
        page = visit(link(guide))
        expect(page.get_by_text("Live", exact=True)).to_be_visible()
    expect(page.get_by_text("Connecting…")).to_be_visible()
    page.context.set_offline(True)
    with Server(tmp_path, "--port", port) as second:
        second.anyone.using(guide.token).do("createOpponent", name="Ice bear", threat=4)
        expect(page.get_by_text("Connecting…")).to_be_visible()
        page.context.set_offline(False)
        expect(button(page, "Ice bear")).to_be_visible()
        expect(page.get_by_text("Live", exact=True)).to_be_visible()
        page.close()
    complaints[:] = [each for each in complaints if "net::" not in each]


def test_a_change_whose_reply_is_lost_is_made_once(guide, visit, complaints):
    page, sent = visit(link(guide)), []

    def lose_the_first_reply(route):
        if "endTime" in route.request.post_data:
            sent.append(route.fetch())
            return route.abort() if len(sent) == 1 else route.fulfill(response=sent[-1])
        return route.continue_()

    page.route("**/graphql", lose_the_first_reply)
    button(page, "End the day").click()
    expect(page.get_by_text("Day 2")).to_be_visible()
    expect(button(page, "End the day")).not_to_have_attribute("aria-busy", "true")
    assert (len(sent), guide.campaign("scene { day }")["scene"]["day"]) == (2, 2)
    complaints.remove("Failed to load resource: net::ERR_FAILED")


@pytest.fixture
def tabletop(server, tmp_path):
    """The address of a page on another origin, which frames the table page."""
    frame = f'<iframe src="{server.url}/" width="400" height="700"></iframe>'
    (tmp_path / "index.html").write_text(f'<link rel="icon" href="data:,">{frame}')
    files = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as host:
        Thread(target=host.serve_forever).start()
        yield f"http://localhost:{host.server_port}/"
        host.shutdown()


def test_a_player_joins_inside_another_origins_frame_with_no_storage(guide, visit, tabletop):
    player = guide.invite("PLAYER", "North")
    frame = visit(tabletop, before=BLOCK_STORAGE).main_frame.child_frames[0]
    frame.get_by_label("Code, link or token").fill(link(player))
    button(frame, "Join the table").click()
    button(frame, "Make a character").click()
    frame.get_by_label("Name", exact=True).fill("Tiri")
    button(frame, "Make one at random").click()
    sheet = frame.frame_locator("iframe").get_by_role("heading", name="Tiri", exact=True)
    expect(sheet).to_be_visible()
    with frame.expect_navigation():
        frame.evaluate("location.reload()")
    expect(sheet).to_be_visible()


def test_another_origin_imports_the_client_and_hears_a_roll(server, guide, visit, tabletop):
    player, heidrun = seated(guide)
    plugin = """async ([url, token, character]) => {
        const { Awen } = await import(`${url}/client.js`);
        const awen = new Awen({ url, token });
        await awen.command("rollExchange", { character, calls: ["Jotunn"], threat: 1 });
        for await (const { text } of awen.events({ types: ["exchange.rolled"] })) return text;
    }"""
    assert "Heidrun" in visit(tabletop).evaluate(plugin, [server.url, player.token, heidrun])


def test_a_hidden_tab_lets_go_of_its_stream_and_catches_up_when_shown(guide, visit):
    page = visit(link(guide))
    show = """(shown) => {
        Object.defineProperty(document, "hidden", { value: !shown, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    expect(page.get_by_text("Live", exact=True)).to_be_visible()
    with page.expect_event("requestfailed", lambda request: "subscription" in request.post_data):
        page.evaluate(show, False)
    guide.do("createOpponent", name="Ice bear", threat=4)
    page.evaluate(show, True)
    expect(button(page, "Ice bear")).to_be_visible()


def test_a_roll_by_keyboard_is_not_disturbed_by_live_changes(guide, visit):
    player, _ = seated(guide)
    page = visit(link(player))

    def tab_to(control):
        control.wait_for()
        for _ in range(40):
            page.keyboard.press("Tab")
            if control.evaluate("element => element === document.activeElement"):
                return
        pytest.fail(f"Tab never reached {control}.")

    def press(control):
        tab_to(control)
        page.keyboard.press("Enter")

    press(button(page, "Declare an action"))
    tab_to(page.get_by_label("What do you do?"))
    page.keyboard.type("I climb wall")
    for _ in "wall":
        page.keyboard.press("ArrowLeft")
    guide.do("createOpponent", name="Sentry", threat=2)
    expect(button(page, "Sentry")).to_be_visible()
    page.keyboard.type("the ")
    page.keyboard.press("Enter")
    expect(page.get_by_role("article")).to_contain_text("I climb the wall")

    raider = page.get_by_role("button", name="Raider")
    press(raider)
    expect(raider).to_have_attribute("aria-pressed", "true")
    press(page.get_by_role("button", name="Hunter"))
    expect(page.get_by_role("alert")).to_contain_text("Hunter is rated 1 and you already hold")
    page.keyboard.press("Escape")
    expect(page.get_by_role("alert")).to_be_empty()
    page.keyboard.press("Shift+Tab")
    [exchange] = guide.campaign("openExchanges { id }")["openExchanges"]
    guide.do("respondToExchange", exchange=exchange["id"], threat=2)
    guide.do("readyHand", exchange=exchange["id"], side="OPPOSITION")
    expect(button(page, "Roll the dice")).to_be_visible()
    expect(raider).to_be_focused()
    press(button(page, "Roll the dice"))
    expect(page.locator(".outcome")).to_be_visible()
    expect(page.get_by_role("article")).to_be_focused()
