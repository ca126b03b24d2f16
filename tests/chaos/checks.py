"""What must be true once the dust has settled. Each check yields whatever it finds wrong."""

import json
import time
from collections import Counter
from itertools import product, zip_longest

from sqlalchemy import select

from awen_api.storage.deltas import decompress
from awen_api.storage.tables import jobs, log
from awen_core.odds import Side, odds_table
from tests.chaos.following import fresh_sync
from tests.chaos.misbehaviour import PEAK_MEGABYTES
from tests.chaos.playing import faces
from tests.chaos.record import Entry
from tests.support.events import events

IDLE_MEGABYTES = 150
GROWTH_MEGABYTES = 25
SETTLING_SECONDS = 60
BYTES_AN_EVENT = 500
# Far above the target of 0.1 s, which benchmarks/bounds.py measures, so a busy machine passes.
BYSTANDER_SECONDS = 2
BUSY_AFTERWARDS_SECONDS = 5

_MARKS = ("by", "name", "exchange", "action")


def every_acknowledged_command_is_logged_once_and_no_other(run):
    logged = Counter()
    for campaign in run.campaigns:
        played = select(log).where(
            log.c.campaign == campaign.id, log.c.revision > campaign.revision
        )
        for row in run.rows(played):
            mark = next(filter(None, map(json.loads(decompress(row.input)).get, _MARKS)))
            logged[Entry(campaign.id, row.command, mark)] += 1
    for entry in logged.keys() | run.record.entries:
        if logged[entry] != (expected := int(entry in run.record.entries)):
            yield f"{entry} is logged {logged[entry]} times, not {expected}"


def wealth_adds_up(run):
    for campaign in run.campaigns:
        guide = run.anyone.using(campaign.guides[0])
        for sheet in guide.campaign("characters { id wealth }")["characters"]:
            if not sheet["wealth"] == run.record.wealth[sheet["id"]] >= 0:
                yield f"{sheet} should have {run.record.wealth[sheet['id']]}"


def no_exchange_has_two_rolls(run):
    for campaign in run.campaigns:
        stored = fresh_sync(run.anyone.using(campaign.guides[0]), campaign)
        for (kind, id), exchange in stored.items():
            if kind == "exchange" and run.record.rolls[id] != {faces(exchange)}:
                yield f"{id} has {faces(exchange)}, but clients saw {run.record.rolls[id]}"


def every_subscriber_has_the_whole_sequence(run):
    settled = _settling(run.record)
    for subscriber in run.subscribers:
        campaign, client = subscriber.campaign, run.anyone.using(subscriber.token)
        revision = client.campaign("revision")["revision"]
        while subscriber.revision < revision and not settled():
            pass
        if subscriber.revision != revision:
            yield f"One of {campaign.id} is at revision {subscriber.revision} of {revision}"
        if subscriber.copy != fresh_sync(client, campaign):
            yield f"The copy of {campaign.id} differs from a fresh sync"
        if subscriber.repeats:
            yield f"One of {campaign.id} was sent revisions {subscriber.repeats} again"


def every_listener_got_each_event_once_and_in_order(run):
    settled = _settling(run.record)
    for listener in run.listeners:
        yield from _unheard(listener, events(run.anyone.using(listener.token)), settled)


def every_webhook_got_each_event_in_order(run):
    settled = _settling(run.record)
    for recipient in run.recipients:
        spectator = run.anyone.using(recipient.campaign.spectator)
        yield from _unheard(recipient, events(spectator, after=recipient.start), settled)


def every_roll_is_one_event(run):
    rolled = Counter(
        event["concerns"][0]["id"]
        for campaign in run.campaigns
        for event in events(run.anyone.using(campaign.spectator), type="exchange.rolled")
    )
    for id in rolled.keys() | run.record.rolls.keys():
        if rolled[id] != 1 or id not in run.record.rolls:
            yield f"{id} is told {rolled[id]} times"


def _unheard(hearer, told, settled):
    ids = [event["id"] for event in told]
    while hearer.heard[-1:] != ids[-1:] and not settled():
        pass
    if (heard := hearer.heard) != ids:
        at = next(n for n, (a, b) in enumerate(zip_longest(heard, ids)) if a != b)
        yield f"One of {hearer.campaign.id} got {heard[at : at + 3]} for {ids[at : at + 3]}"


def no_read_was_stale(run):
    yield from run.record.stale


def every_job_finishes_once_with_the_right_result(run):
    settled = _settling(run.record)
    while run.rows(select(jobs.c.id).where(jobs.c.ended_at.is_(None))) and not settled():
        pass
    stored = dict(run.rows(select(jobs.c.id, jobs.c.status)))
    yield from (f"Nobody was told of job {id}" for id in stored.keys() - run.record.jobs.keys())
    for id, (token, dice, against) in run.record.jobs.items():
        if stored.get(id) != "done":
            yield f"Job {id} is {stored.get(id, 'missing')}"
            continue
        rows = run.anyone.using(token).get(f"/v1/jobs/{id}/result").json()["rows"]
        table = odds_table(*([Side(dice=n) for n in pools] for pools in (dice, against)))
        wins = (float(odds.win) for row in table for odds in row)
        expected = list(zip(product(dice, against), wins, strict=True))
        if [((row["dice"], row["against"]), row["win"]) for row in rows] != expected:
            yield f"Job {id} has the wrong rows"


def no_reply_was_a_500(run):
    yield from run.record.failures


def no_process_logged_a_traceback_or_ended_by_itself(run):
    for name, member in run.processes.items():
        for life in member.lives:
            if "Traceback" in life.output:
                yield f"{name}: {life.output[life.output.index('Traceback') :][:12000]}"
            if life.popen.poll() not in (None, -9):
                yield f"{name} ended with status {life.popen.returncode}"


def memory_is_small_and_grows_little(run):
    for name, samples in run.memory.items():
        if samples[0] > IDLE_MEGABYTES:
            yield f"{name} took {samples[0]:.0f} MB when idle"
    samples = run.memory["API 2"]
    later = [sample for sample in samples[len(samples) // 2 :] if sample]
    if later and (growth := later[-1] - later[0]) > GROWTH_MEGABYTES:
        yield f"API 2 grew by {growth:.0f} MB in the second half of the run"


def memory_does_not_grow_with_events(run):
    if (growth := run.misbehaviour.bytes_an_event) > BYTES_AN_EVENT:
        yield f"API 1 grew by {growth:,.0f} bytes for each event"


def misbehaving_callers_cause_no_failure(run):
    for name, trial in run.misbehaviour.trials.items():
        yield from (f"{name}: {failure}" for failure in trial.failures())


def no_caller_takes_much_memory(run):
    for name, trial in run.misbehaviour.trials.items():
        if (trial.peak_megabytes or 0) > PEAK_MEGABYTES:
            yield f"{name}: API 1 reached {trial.peak_megabytes:.0f} MB"


def no_caller_takes_much_time(run):
    misbehaviour = run.misbehaviour
    if misbehaviour.seconds > misbehaviour.most_seconds:
        yield f"The callers took {misbehaviour.seconds:.0f} s in all"
    for name, trial in misbehaviour.trials.items():
        if (slowest := max(trial.bystander.seconds)) > BYSTANDER_SECONDS:
            yield f"{name}: The bystander waited {slowest:.1f} s"
        if trial.busy_seconds > BUSY_AFTERWARDS_SECONDS:
            yield f"{name}: API 1 was still busy {trial.busy_seconds:.0f} s after the caller left"


def _settling(record):
    """Gives a function that waits a moment, and says whether there has been time enough."""
    deadline = time.monotonic() + SETTLING_SECONDS
    return lambda: record.pause(0.1) or time.monotonic() > deadline


CHECKS = [
    every_acknowledged_command_is_logged_once_and_no_other,
    wealth_adds_up,
    no_exchange_has_two_rolls,
    every_subscriber_has_the_whole_sequence,
    every_listener_got_each_event_once_and_in_order,
    every_webhook_got_each_event_in_order,
    every_roll_is_one_event,
    no_read_was_stale,
    every_job_finishes_once_with_the_right_result,
    no_reply_was_a_500,
    no_process_logged_a_traceback_or_ended_by_itself,
    memory_is_small_and_grows_little,
    memory_does_not_grow_with_events,
    misbehaving_callers_cause_no_failure,
    no_caller_takes_much_memory,
    no_caller_takes_much_time,
]
