"""The Wealth table and the ten downtime actions."""

import pytest

from awen_core.edge.clocks import EdgeClock
from awen_core.edge.tables import edge_tables
from awen_core.refusals import AgainstTheRules, Forbidden, InvalidInput

TIERS = [  # The name, what it gathers, what is negligible, and its price in Vinmarh and in edge.
    ("Destitute", "Rags/Scraps", None, None, 1),
    ("Poor", "Simple tool/Necessities", "Meagre food", None, 2),
    ("Modest", "Tradesman's tools/Travel fare", "Necessities", 1, 3),
    ("Average", "Professional service/Medieval weaponry", "Necessities", 2, None),
    ("Affluent", "Firearm/Individual servant", "Wealth 1", 5, None),
    ("Wealthy", "Plate armour/Common tech", "Wealth 1", 10, None),
    ("Aristocratic", "Company of 100/Sea vessel", "Wealth 2", 15, None),
    ("Lordly", "Land/Rare relic-tech", "Wealth 2", 30, None),
    ("Kingly", "Company of 10,000/New factory", "Wealth 3", 60, None),
    ("Imperial", "International settlement/Rarest relics", "Wealth 4", 120, None),
]
each_tier = pytest.mark.parametrize("tier", range(10))


@each_tier
def test_each_tier_names_gathers_and_earns_as_the_table_says(edge, tier):
    name, gathers, negligible, vinmarh, _ = TIERS[tier]
    row = edge_tables().wealth[tier]
    assert ("/".join(row.gathers), row.negligible) == (gathers, negligible)
    assert edge.correct(wealth=tier).wealth_name == name
    assert edge.act("edgeEarnVinmarh").vinmarh == (vinmarh or 0)
    assert edge.act("edgeGatherAsset", name="Kit", tier=tier).downtime_ticks == 2
    with pytest.raises(AgainstTheRules, match="pays up to"):
        edge.act("edgeEarnVinmarh", vinmarh=(vinmarh or 0) + 1)
    if tier < 9:
        with pytest.raises(AgainstTheRules, match="cannot gather"):
            edge.act("edgeGatherAsset", name="More", tier=tier + 1)


@each_tier
def test_each_tier_has_its_standard_price(edge, tier):
    edge.correct(vinmarh=200)
    for payment, price in zip(("vinmarh", "resources_edge"), TIERS[tier][3:], strict=True):
        before = edge.sheet()
        if price is None:
            with pytest.raises(AgainstTheRules, match="can only be paid"):
                edge.act("edgeBuyAsset", name="Kit", tier=tier, payment=payment)
        else:
            after = edge.act("edgeBuyAsset", name="Kit", tier=tier, payment=payment)
            paid = (
                before.vinmarh - after.vinmarh,
                before.resources.current - after.resources.current,
            )
            assert paid == ((price, 0) if payment == "vinmarh" else (0, price))


@pytest.mark.parametrize(("tier", "free"), list(enumerate([0, 0, 1, 1, 2, 2, 3, 3, 4, 5])))
def test_a_negligible_asset_costs_nothing_and_the_next_one_up_does(edge, tier, free):
    edge.correct(wealth=tier, resources={"current": 0, "maximum": 3})
    for cheap in range(free):
        edge.act("edgeBuyAsset", name="Trifle", tier=cheap)
    with pytest.raises(AgainstTheRules, match="has 0"):
        edge.act("edgeBuyAsset", name="Dear", tier=free)
    with pytest.raises(Forbidden):
        edge.act("edgeBuyAsset", name="Dear", tier=free, payment="negligible")


@pytest.mark.parametrize(
    ("asset", "free_from"),
    [
        ({"name": "Necessities", "tier": 1}, 2),
        ({"name": "necessities", "tier": 0}, 2),
        ({"name": "Lamp oil", "tier": 1, "staple": "necessities"}, 2),
        ({"name": "Meager Food", "tier": 0}, 1),
        ({"name": "Gruel", "tier": 1, "staple": "meagre food"}, 1),
        ({"name": "A simple tool", "tier": 1}, 4),
        ({"name": "Necessities", "tier": 2, "payment": "resources_edge"}, 6),
    ],
)
def test_food_and_necessities_are_free_from_the_wealth_that_the_table_names(edge, asset, free_from):
    def is_free(wealth):
        edge.correct(wealth=wealth, resources={"current": 3, "maximum": 3})
        return edge.act("edgeBuyAsset", **asset).resources.current == 3

    assert [wealth for wealth in range(10) if is_free(wealth)] == list(range(free_from, 10))


@pytest.mark.parametrize(
    ("action", "fields", "ticks"),
    [
        ("edgeRest", {}, 1),
        ("edgeHeal", {}, 2),
        ("edgeTravel", {}, 1),
        ("edgeTravel", {"week_or_more": True}, 2),
        ("edgeMarshalAlly", {"allies": "The crew", "quest": "Find the wreck"}, 0),
        ("edgeGatherAsset", {"name": "Rags", "tier": 0}, 1),
        ("edgeLiquidateAsset", {"asset": "Boat", "price": 3}, 0),
        ("edgeLiquidateAsset", {"asset": "Boat", "price": 5, "take_time": True}, 1),
        ("edgeEarnVinmarh", {}, 1),
        ("edgeConsolidateWealth", {"price": 0}, 1),
        ("edgeTrain", {"name": "Riposte"}, 3),
    ],
)
def test_each_downtime_action_takes_its_ticks(edge, action, fields, ticks):
    edge.correct(assets=[{"name": "Boat"}])
    assert edge.do(action, character=edge.isaude, **fields).downtime_ticks == ticks
    assert ticks in next(row.ticks for row in edge_tables().downtime if row.mutation == action)


def test_rest_refills_even_a_rallied_wound_and_only_healing_removes_it(edge):
    edge.suffer(5, name="Cut")
    edge.correct(entries=[{"name": "Limp", "kind": "scar", "rating": 2}])
    edge.do("edgeRally", character=edge.corvin, ally=edge.isaude, position="daring", entered=8)
    edge.act("edgeSpend", endurance=4, ego=1, focus=2, resources=1, willpower=4)
    rested = edge.act("edgeRest")
    tracks = rested.endurance, rested.ego, rested.focus, rested.resources, *rested.pools
    assert ([track.current for track in tracks], rested.willpower.current) == ([4, 3, 2, 3, 2], 1)
    healed = edge.act("edgeHeal")
    assert (healed.pools, healed.willpower.current, healed.entries[0].rating) == ((), 3, 1)
    assert edge.act("edgeHeal").entries == ()


def test_healing_asks_which_of_two_scars(edge):
    edge.correct(entries=[{"name": name, "kind": "scar"} for name in ("Limp", "Burn")])
    with pytest.raises(InvalidInput, match="which scar"):
        edge.act("edgeHeal")
    assert [entry.name for entry in edge.act("edgeHeal", scar="limp").entries] == ["Burn"]


def test_a_project_advances_a_tick_at_a_time(edge):
    project = edge.act("edgeCreateClock", name="A better lens", size=4).id
    assert edge.act("edgeAdvanceProject", clock=project).downtime_ticks == 1
    assert edge.find(EdgeClock, project).ticks == 1
    with pytest.raises(Forbidden):
        edge.act("edgeAdvanceProject", clock=project, progress=3)


def test_selling_and_consolidating_go_at_the_gms_prices(edge):
    edge.correct(wealth=8, assets=[{"name": "Boat"}])
    with pytest.raises(Forbidden):
        edge.act("edgeLiquidateAsset", asset="Boat", price=999)
    sold = edge.do("edgeLiquidateAsset", character=edge.isaude, asset="Boat", price=15)
    assert (sold.assets, sold.vinmarh) == ((), 15)
    with pytest.raises(AgainstTheRules, match="has 15 Vinmarh"):
        edge.do("edgeConsolidateWealth", character=edge.isaude, price=16)
    risen = edge.do("edgeConsolidateWealth", character=edge.isaude, price=15)
    assert (risen.wealth, risen.vinmarh) == (9, 0)
    with pytest.raises(AgainstTheRules, match="highest tier"):
        edge.do("edgeConsolidateWealth", character=edge.isaude, price=0)


def test_training_quests_and_journeys_show_on_the_sheet(edge):
    region = edge.do("createRegion", name="The Shoals").id
    edge.act("edgeTrain", name="Riposte")
    edge.act("edgeTrain", name="Dreamwalk", somnus=True)
    edge.act("edgeMarshalAlly", allies="The crew", quest="Find the wreck")
    sheet = edge.act("edgeTravel", to={"region": region})
    assert [entry.kind for entry in sheet.entries] == ["advancement", "somnus", "quest"]
    assert sheet.place.region == region
    assert len(edge.correct(remove_entries=["the crew"]).entries) == 2
