from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import make_url, text

from awen_api.storage.database import Database
from awen_core.refusals import Conflict


def test_metrics_count_requests_and_queued_work_for_the_operator_alone(anyone, admin, guide):
    guide.post("/v1/jobs", json={"kind": "odds_table", "dice": [1], "against": [1]})
    assert [client.get("/metrics").status_code for client in (anyone, guide)] == [401, 403]
    metrics = admin.get("/metrics").text
    assert 'awen_request_seconds_count{area="jobs",status="202"}' in metrics
    assert "awen_queue_depth 1.0" in metrics


def test_a_database_that_cannot_be_reached_gives_503_but_the_rules_still_answer(
    anyone, guide, service, tmp_path
):
    sheet = f"/v1/characters/{guide.add_character()}/sheet"
    assert guide.get(sheet).status_code == 200
    working = dict(vars(service.database))
    vars(service.database).update(vars(Database(make_url(f"sqlite:///{tmp_path}/gone/awen"))))
    replies = [guide.get(sheet), guide.post("/graphql", json={}), anyone.get("/readyz")]
    assert [(reply.status_code, reply.headers["retry-after"]) for reply in replies] == [
        (503, "1")
    ] * 3
    assert [anyone.get(path).status_code for path in ("/healthz", "/v1/catalog")] == [200, 200]
    vars(service.database).update(working)
    assert guide.get(sheet).status_code == 200


def test_one_key_sent_by_the_admin_many_times_at_once_makes_one_campaign(admin):
    def create(_):
        return admin.do("createCampaign", "NewCampaign { campaign }", key="once", name="Once")

    with ThreadPoolExecutor(6) as pool:
        assert len({made["campaign"] for made in pool.map(create, range(6))}) == 1


def test_an_id_with_a_null_in_it_is_simply_not_found(guide):
    assert guide.get("/v1/characters/a%00b/sheet").status_code == 404


def test_a_database_from_a_newer_release_is_refused_untouched(guide, database, stored_text):
    with database.writing() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    before = stored_text()
    with pytest.raises(Conflict, match="newer Awen"):
        database.migrate()
    assert stored_text() == before
