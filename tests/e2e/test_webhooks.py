"""Webhooks on real servers that are killed, restored, and left without Redis."""

import shutil
from itertools import groupby

from harness.databases import sqlite_only
from harness.processes import AWEN, Server, free_port, run
from harness.receiver import LOOPBACK, SILENCE, Receiver
from tests.support.webhooks import Feed, Hook, happen


def test_when_the_delivering_process_is_killed_another_carries_on_without_redis(tmp_path):
    settings = {"webhook_allow": LOOPBACK, "redis_url": f"redis://127.0.0.1:{free_port()}"}
    with Receiver() as receiver, Server(tmp_path, **settings) as first:
        guide = first.admin.found()
        hook = Hook(guide, receiver, url=f"{receiver.url}/hunter2")
        feed = Feed(guide)
        happen(guide, "A")
        receiver.wait_for(1)
        receiver.script(SILENCE)
        happen(guide, "B")
        receiver.wait_for_attempts(2)
        with Server(tmp_path, **settings) as second:
            feed.client = second.anyone.using(guide.token)
            happen(feed.client, "C", "D")
            first.kill()
            assert hook.ids(4) == feed.ids()
            assert [id for id, _ in groupby(each.id for each in receiver.attempts)] == feed.ids()
    for secret in ("hunter2", hook.secret):
        assert secret not in first.output + second.output


@sqlite_only
def test_after_a_restore_from_a_backup_new_events_arrive_under_new_ids(tmp_path):
    with Receiver() as receiver:
        with Server(tmp_path, "--workers", 0, webhook_allow=LOOPBACK) as server:
            guide = server.admin.found()
            hook = Hook(guide, receiver)
            assert run(AWEN, "backup", tmp_path / "copy", "--data-dir", tmp_path).returncode == 0
            happen(guide, "Lost", "Also lost")
            receiver.wait_for(2)
        shutil.copyfile(tmp_path / "copy", tmp_path / "awen.sqlite")
        with Server(tmp_path, "--workers", 0, webhook_allow=LOOPBACK) as server:
            happen(server.anyone.using(guide.token), "Kept")
            assert "Kept" in hook.events(3)[2]["text"]
        assert hook.ids(3) == sorted(set(hook.ids(3)))
