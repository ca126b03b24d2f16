"""`node`, the interfaces, and fragments on the members of a union."""

from collections import defaultdict

import pytest
from graphql import get_named_type, is_abstract_type, is_leaf_type

from tests.support.graphs import imported, rich_export
from tests.support.sweeping import GRAPH

NODE = "query ($id: ID!) { node(id: $id) { __typename id ... on Named { name } } }"
SYNC = """changes(since: 0) {
  changes { entity { __typename ... on Node { id } ... on Named { name } } }
}"""
# Each of these names means two different things, and released programs read both.
NEED_AN_ALIAS = {
    "code",
    "dice",
    "gear",
    "groups",
    "notes",
    "resources",
    "search",
    "stage",
    "target",
    "winner",
}


def shape(kind):
    """What two fields must agree on to be merged. Objects are compared field by field."""
    named = get_named_type(kind)
    return str(kind) if is_leaf_type(named) else str(kind).replace(named.name, "{}")


@pytest.mark.parametrize("ruleset", ["awen", "edge"])
def test_node_finds_an_entity_of_every_kind_and_only_in_its_own_campaign(admin, ruleset):
    guide, stranger = (imported(admin, rich_export(ruleset)) for _ in range(2))
    if ruleset == "edge":
        guide.do("edgeUpdateSettings", rallyWillpower=3)
    else:
        guide.do("deleteCharacter", id=guide.add_character("Gone"))
        guide.do("waiveRules", rules=["STARTING_SITE"])
    entities = (change["entity"] for change in guide.campaign(SYNC)["changes"]["changes"])
    one_of_each = {entity["__typename"]: entity for entity in entities if entity}
    assert len(one_of_each) >= {"awen": 17, "edge": 10}[ruleset]
    for entity in one_of_each.values():
        assert guide.query(NODE, id=entity["id"]) == {"node": entity}
        assert stranger.query(NODE, id=entity["id"]) == {"node": None}


def test_node_answers_alike_for_what_is_hidden_and_what_never_was(guide, player):
    spy = guide.add_character("Spy", hidden=True)
    edge_only = f"{guide.campaign_id}:edge settings"
    ids = [spy, f"{spy}:story", "0" * 20, "", ":", "scene", "a:b:c", "\0", "\0:story", edge_only]
    assert [player.graphql(NODE, id=id) for id in ids] == [{"data": {"node": None}}] * len(ids)


def test_an_interface_reads_what_entities_share(guide):
    draft = guide.do("startDraft", "Draft { id }", name="Hel")["id"]
    fields = "... on Playable { name seat { name } } ... on Versioned { revision }"
    node = guide.query(f'{{ node(id: "{draft}") {{ __typename {fields} }} }}')["node"]
    assert node == {"__typename": "Draft", "name": "Hel", "seat": None} | guide.campaign("revision")


def test_fragments_on_a_character_and_a_region_can_both_ask_for_the_name(guide):
    guide.add_character()
    guide.do("createRegion")
    fragments = "... on Character { name } ... on Region { name }"
    changes = guide.campaign(f"changes(since: 1) {{ changes {{ entity {{ {fragments} }} }} }}")
    found = [change["entity"] for change in changes["changes"]["changes"]]
    assert found == [{"name": "Heidrun"}, {"name": None}]


def test_the_members_of_every_union_and_interface_agree_on_the_fields_that_they_share():
    differing = set()
    for abstract in filter(is_abstract_type, GRAPH.type_map.values()):
        shapes = defaultdict(set)
        for member in GRAPH.get_possible_types(abstract):
            for name, field in member.fields.items():
                shapes[name].add(shape(field.type))
        differing |= {name for name, found in shapes.items() if len(found) > 1}
    assert differing == NEED_AN_ALIAS
