"""Invitations and devices on the table page."""

import shutil

from playwright.sync_api import expect

from tests.browser.test_table_page import PHONE, button, link
from tests.support.needs import needs

pytestmark = needs(shutil.which("chromium"), "Chromium")


def invitation(guide):
    return guide.command("createInvitation", name="North", role="player")


def test_the_guide_invites_a_player_who_adds_a_device(server, guide, visit, complaints):
    guides = visit(f"{link(guide)}&view=guide")
    guides.get_by_label("Their name").fill("North")
    button(guides, "Invite them").click()
    expect(guides.get_by_alt_text("QR code for North")).not_to_have_js_property("naturalWidth", 0)

    phone = visit(guides.get_by_label("Invitation for North", exact=True).input_value())
    phone.set_viewport_size(PHONE)
    expect(phone.get_by_role("heading", name="The Salt Road")).to_be_visible()
    assert "#" not in phone.url
    expect(button(guides, "Revoke North's link")).to_be_visible()
    expect(guides.get_by_alt_text("QR code for North")).to_be_hidden()

    phone.reload()
    button(phone, "Devices").click()
    phone.get_by_label("What to call it").fill("Laptop")
    button(phone, "Add a device").click()
    code = phone.locator(".invitation code").inner_text()
    assert phone.evaluate("document.documentElement.scrollWidth") == PHONE["width"]

    laptop = visit(server.url)
    laptop.get_by_label("Code, link or token").fill(code.lower().replace("-", " "))
    button(laptop, "Join the table").click()
    expect(laptop.locator(".who")).to_have_text("North")
    button(phone, "Revoke Laptop").click()
    expect(laptop.get_by_role("alert")).to_contain_text("opens no table")
    complaints[:] = [each for each in complaints if "401" not in each]


def test_a_used_link_says_so_and_keeps_the_seat(guide, visit, complaints):
    address = invitation(guide)["link"]
    page = visit(address)
    expect(page.locator(".who")).to_have_text("North")
    page.goto(address)
    button(page, "Use the invitation").click()
    expect(page.get_by_role("alert")).to_contain_text("has been used")
    expect(page.locator(".who")).to_have_text("North")
    assert "invite" not in page.url
    complaints[:] = [each for each in complaints if "404" not in each]


def test_a_code_whose_replies_were_all_lost_can_be_tried_again(server, guide, visit, complaints):
    page = visit(server.url)
    page.route("**/redeem", lambda route: (route.fetch(), route.abort()))
    page.goto(invitation(guide)["link"])
    expect(button(page, "Try again")).to_be_visible()
    page.unroute("**/redeem")
    button(page, "Try again").click()
    expect(page.locator(".who")).to_have_text("North")
    complaints[:] = [each for each in complaints if "net::" not in each]


def test_a_guide_who_opens_a_players_link_is_asked_before_it_is_used(guide, visit):
    page = visit(link(guide))
    page.goto(invitation(guide)["link"])
    expect(page.get_by_role("alert")).to_contain_text("already at a table")
    assert len(guide.read("invitations")) == 1
    button(page, "Use the invitation").click()
    expect(page.locator(".who")).to_have_text("North")
