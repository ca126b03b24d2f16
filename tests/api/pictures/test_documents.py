"""What holds for every picture."""

import sys
from base64 import b64encode
from hashlib import sha256

import pytest

from awen_api.features.sample import add_sample
from harness.processes import run
from tests.support.pictures import parsed

PRIVATE = ["characters/{1}/sheet.html", "campaigns/{0}/map.svg", "campaigns/{0}/factions.svg"]


@pytest.fixture
def sample(service):
    return add_sample(service)


def address(pattern, sample):
    return "/v1/" + pattern.format(sample.campaign, sample.characters[0])


@pytest.mark.parametrize("pattern", [*PRIVATE, "odds.svg?dice=4&against=3", "odds-table.svg"])
def test_a_picture_needs_nothing_else_and_may_run_nothing(anyone, sample, pattern):
    guide = anyone.using(sample.tokens["guide"])
    guide.do("updateCampaign", name="Not a character in XML: \uffff")
    response = guide.get(address(pattern, sample))
    root, policy = parsed(response), response.headers["content-security-policy"]
    [style] = root.findall(".//{*}style")
    digest = b64encode(sha256(style.text.encode()).digest()).decode()
    assert policy.startswith(f"default-src 'none'; style-src 'sha256-{digest}';")
    assert response.headers["x-content-type-options"] == "nosniff"
    assert root.tag != "html" or root.find(".//meta[@http-equiv]").get("content") == policy
    for element in root.iter():
        assert element.get("href", "#").startswith("#")
        assert not {"src", "style"} & set(element.attrib)
        assert not element.tag.endswith("script")


@pytest.mark.parametrize("pattern", PRIVATE)
def test_a_campaigns_pictures_are_for_its_own_table(anyone, guide, sample, pattern):
    assert anyone.get(address(pattern, sample)).status_code == 401
    assert guide.get(address(pattern, sample)).status_code == 404


def test_the_libraries_that_draw_maps_wait_until_one_is_asked_for():
    script = "import sys, awen_api.app; print({'networkx', 'contourpy'} & set(sys.modules))"
    assert run([sys.executable], "-c", script).stdout.strip() == "set()"
