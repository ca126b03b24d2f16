"""Every kind of job gives back its spec, and its result as one union."""

import pytest

from awen_api.features.sample import add_sample
from awen_core.games import JOBS
from tests.support.jobs import work_off
from tests.support.sweeping import GRAPH, selection

SPECS = {
    "odds_table": ({"dice": [1, 2], "against": [1]}, "OddsRowPage"),
    "edge_odds_table": ({"position": ["daring"]}, "EdgeOddsPage"),
    "edge_harm_table": ({"harm": [4]}, "EdgeHarmOddsPage"),
    "fight": ({"party": [{"dice": 2}], "foes": [{"dice": 1}], "trials": 100}, "FightFindings"),
    "fight_table": (
        {"party": [{"dice": 2}], "foes": [{"dice": 1}], "foe_ranges": {"dice": [1, 2]}},
        "FightRowPage",
    ),
    "project": ({"worker": {"dice": 4}, "threat": 3, "target": 3}, "ProjectFindings"),
    "healing": ({"patient": {"dice": 3, "injuries": [5]}}, "HealingFindings"),
    "rune_duel": (
        {"challenger": {"dice": 2}, "rival": {"dice": 1}, "target": 2},
        "RuneDuelFindings",
    ),
    "power_play": ({"seed": 1, "drafts": 1}, "PowerPlayDrafts"),
    "encounter": ({"party": [{"dice": 3}], "max_foes": 1, "trials": 100}, "EncounterFindings"),
    "forecast": ({"foes": [{"dice": 2}], "trials": 100, "max_rounds": 2}, "ForecastFindings"),
}


@pytest.mark.parametrize("kind", JOBS)
def test_a_job_gives_its_spec_at_once_and_its_result_when_done(anyone, service, database, kind):
    sample, (fields, output) = add_sample(service), SPECS[kind]
    guide = anyone.using(sample.tokens["guide"])
    own = {"campaign": sample.campaign} if kind == "power_play" else {}
    id = guide.post("/v1/jobs", json={"kind": kind} | own | fields).json()["id"]
    result = f"result {{ ... on {output} {selection(GRAPH.type_map[output])} }}"
    query = f'{{ job(id: "{id}") {{ spec {result} }} }}'
    waiting = guide.query(query)["job"]
    assert waiting["result"] is None
    work_off(database)
    assert guide.query(query)["job"]["result"]["__typename"] == output
    assert guide.post("/v1/jobs", json=waiting["spec"] | own).json()["id"] == id


def test_an_edge_table_is_read_a_page_at_a_time(guide, database):
    id = guide.do("edgeSubmitHarmTable", "Job { id }", harm=[1, 2, 3], resistance=[False])["id"]
    work_off(database)
    rows = "... on EdgeHarmOddsPage { total nextOffset nodes { harm } }"
    page = f"result(first: 1, offset: 1) {{ {rows} }}"
    found = guide.query(f'{{ job(id: "{id}") {{ {page} }} }}')["job"]["result"]
    assert found == {"total": 3, "nextOffset": 2, "nodes": [{"harm": 2}]}
