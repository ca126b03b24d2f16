"""Filters and pages, for lists and for sync."""


def names(things):
    return [thing["name"] for thing in things]


def test_a_list_can_be_filtered_and_stays_a_plain_list(guide, player):
    seat = player.query("{ me { player } }")["me"]["player"]
    guide.add_character("Bjørn", player=seat)
    guide.add_character("Bjorn the Spy", hidden=True)
    guide.add_character("Wolf")
    named = 'characters(filter: {name: "bjorn"}) { name }'
    assert names(guide.campaign(named)["characters"]) == ["Bjørn", "Bjorn the Spy"]
    assert names(player.campaign(named)["characters"]) == ["Bjørn"]
    seated = guide.campaign(f'characters(filter: {{player: "{seat}"}}) {{ name }}')
    assert names(seated["characters"]) == ["Bjørn"]


def test_a_list_can_be_paged_from_either_end(guide):
    for name in "ABCDE":
        guide.do("createNote", name=name)

    def page(arguments):
        found = guide.campaign(f"notePage({arguments}) {{ cursor nodes {{ name }} }}")["notePage"]
        return "".join(names(found["nodes"])), found["cursor"]

    (first, after), (last, before) = page("first: 3"), page("last: 3")
    assert (first, page(f'after: "{after}"')) == ("ABC", ("DE", None))
    assert (last, page(f'before: "{before}"')) == ("CDE", ("AB", None))
    both = guide.graphql("{ campaign { notePage(first: 1, last: 1) { cursor } } }")
    assert "not both" in both["errors"][0]["message"]


def test_exchanges_are_the_latest_twenty_unless_asked_otherwise(guide):
    hero, wolf = guide.add_character(), guide.add_character("Wolf")
    rolls = [
        guide.do("rollExchange", "Exchange { id }", character=who, calls=["Jotunn"], threat=1)
        for who in [wolf] + [hero] * 20
    ]

    def page(arguments):
        return guide.campaign(f"exchanges{arguments} {{ nodes {{ id }} }}")["exchanges"]["nodes"]

    assert (page(""), page("(first: 2)")) == (rolls[1:], rolls[:2])
    assert page(f'(filter: {{character: "{wolf}"}})') == rolls[:1]


def test_sync_can_be_kept_to_some_kinds(guide):
    guide.add_character()
    guide.do("createNote", name="Rumour")
    sync = "{{ campaign {{ changes(since: 0, kinds: {}) {{ changes {{ kind }} }} }} }}".format
    assert guide.query(sync('["note"]'))["campaign"]["changes"] == {"changes": [{"kind": "note"}]}
    assert "note" in guide.graphql(sync('["nope"]'))["errors"][0]["extensions"]["options"]


def test_an_emptied_search_box_filters_nothing(guide):
    guide.add_character("Askr")
    assert guide.campaign('characters(filter: {name: " "}) { name }') == {
        "characters": [{"name": "Askr"}]
    }
