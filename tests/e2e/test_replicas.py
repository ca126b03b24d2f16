import json
from concurrent.futures import ThreadPoolExecutor

from harness.clients import ADMIN_KEY
from harness.processes import AWEN, Server, free_port, run


def test_replicas_that_start_together_migrate_once_and_share_one_sample(tmp_path):
    with ThreadPoolExecutor(3) as pool:
        started = list(
            pool.map(
                lambda _: run(AWEN, "demo", "--data-dir", tmp_path, admin_key=ADMIN_KEY), range(3)
            )
        )
    assert [done.stderr for done in started] == [""] * 3
    assert len({json.loads(done.stdout)["campaign"] for done in started}) == 1


def test_with_redis_down_play_goes_on_and_the_log_has_request_ids_but_no_secrets(tmp_path):
    nowhere = f"redis://:hunter2@127.0.0.1:{free_port()}"
    with Server(tmp_path, redis_url=nowhere) as server:
        guide = server.admin.found()
        roll = {"character": guide.add_character("Secret name"), "calls": [], "threat": 1}
        rolled = guide.post(f"/v1/campaigns/{guide.campaign_id}/exchanges", json=roll)
        guide.get(f"/v1/me?q={guide.token}")
        job = guide.post("/v1/jobs", json={"kind": "odds_table", "dice": [1], "against": [1]})
        assert (rolled.status_code, job.json()["status"]) == (201, "queued")
        server.says("Sending jobs is on hold")
    lines = [json.loads(line) for line in server.output.splitlines() if line.startswith("{")]
    (logged,) = (line for line in lines if line.get("request_id") == rolled.headers["x-request-id"])
    assert (logged["method"], logged["status"], bool(logged["token_id"])) == ("POST", 201, True)
    for secret in (guide.token, ADMIN_KEY, "hunter2", "Secret name"):
        assert secret not in server.output
