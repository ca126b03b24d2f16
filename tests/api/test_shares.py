"""Turns, quotas and budgets, with work whose every step the test controls."""

import asyncio
from threading import Event

import pytest

from awen_api.base import budget, shares
from awen_api.base.budget import MB, REQUEST, UNLIMITED, Budget, Limits
from awen_api.base.shares import Account, Lane, Quota
from awen_core.refusals import RateLimited, TooCostly

GREEDY, NEIGHBOUR = Account("greedy", "one table"), Account("neighbour", "one table")
STRANGER = Account("stranger", "another table")


async def run(lane, account, work, spent=None, **options):
    async with lane.turn(account, **options) as turn:
        return await turn.run(work, spent or Budget(REQUEST))


def queue_up(lane, accounts, work, **options):
    return [asyncio.create_task(run(lane, account, work, **options)) for account in accounts]


def spin():
    while True:
        budget.checkpoint()


@pytest.mark.parametrize(
    ("crowd", "other"),
    [([GREEDY] * 50, NEIGHBOUR), ([Account(str(n), "one table") for n in range(50)], STRANGER)],
    ids=["one token", "many tokens of one campaign"],
)
def test_nobody_waits_behind_a_crowd_of_someone_elses_work(crowd, other):
    lane, finish = Lane(each_caller=1, each_group=2), Event()

    async def main():
        blocked = queue_up(lane, crowd, finish.wait)
        await asyncio.sleep(0)
        assert await run(lane, other, lambda: "served") == "served"
        assert not any(task.done() for task in blocked)
        finish.set()
        assert await asyncio.gather(*blocked) == [True] * 50

    asyncio.run(main())


@pytest.mark.parametrize(("patient", "refused"), [(False, 1), (True, 0)])
def test_a_queue_holds_its_limit_and_refuses_one_more_unless_that_is_patient(patient, refused):
    lane, crowd = Lane(each_caller=1, each_group=2), [GREEDY] * (shares.MAX_WAITING + 1)

    async def main():
        tasks = queue_up(lane, crowd, lambda: None, patient=patient)
        return await asyncio.gather(*tasks, return_exceptions=True)

    assert sum(isinstance(each, RateLimited) for each in asyncio.run(main())) == refused


def test_a_backlog_of_costly_work_is_cut_to_three_seconds(monkeypatch):
    lane, clock = Lane(each_caller=1, each_group=2), [0.0]
    monkeypatch.setattr(budget, "thread_time", lambda: clock[0])

    def quarter_of_a_second():
        clock[0] += 0.25

    async def main():
        tasks = queue_up(lane, [GREEDY] * 48, quarter_of_a_second)
        return await asyncio.gather(*tasks, return_exceptions=True)

    answers = [type(answer).__name__ for answer in asyncio.run(main())]
    assert answers == ["NoneType"] * 5 + ["RateLimited"] * 31 + ["NoneType"] * 12


def test_those_who_give_up_waiting_leave_their_places_to_others():
    lane, finish = Lane(each_caller=1, each_group=1), Event()

    async def main():
        running, *waiting = queue_up(lane, [GREEDY, GREEDY, NEIGHBOUR], finish.wait)
        await asyncio.sleep(0)
        for task in waiting:
            task.cancel()
        finish.set()
        later = queue_up(lane, [NEIGHBOUR, GREEDY], lambda: "served")
        return await asyncio.wait_for(asyncio.gather(running, *later), 30)

    assert asyncio.run(main()) == [True, "served", "served"]


def test_cancelled_work_stops_before_its_turn_is_given_up():
    lane, started, events = Lane(each_caller=1, each_group=2), Event(), []

    def endless():
        started.set()
        try:
            spin()
        finally:
            events.append("stopped")

    async def main():
        [first] = queue_up(lane, [GREEDY], endless, spent=Budget(UNLIMITED))
        await asyncio.to_thread(started.wait)
        first.cancel()
        await run(lane, GREEDY, lambda: events.append("next"))

    asyncio.run(main())
    assert events == ["stopped", "next"]


def test_work_is_stopped_at_its_limit_of_time():
    with pytest.raises(TooCostly, match=r"0\.01 s of the server's time"):
        Budget(Limits(0.01, MB)).run(spin)


def test_work_may_use_its_memory_and_not_a_byte_more():
    Budget(REQUEST).run(lambda: budget.count_reply(REQUEST.bytes))
    with pytest.raises(TooCostly, match="MB of the server's memory"):
        Budget(REQUEST).run(lambda: budget.count_reply(REQUEST.bytes + 1))


def test_only_small_work_runs_beside_work_that_holds_the_process_s_memory():
    def while_holding():
        budget.count_reply(REQUEST.bytes)
        Budget(REQUEST).run(lambda: budget.count_reply(8 * MB))
        Budget(REQUEST).run(lambda: budget.count_reply(50 * MB))

    with pytest.raises(RateLimited, match="other large requests"):
        Budget(REQUEST).run(while_holding)
    Budget(REQUEST).run(lambda: budget.count_reply(50 * MB))


def test_a_quota_refuses_the_holder_and_spares_those_who_hold_little():
    quota = Quota(each_caller=10, each_group=15, in_all=100, assured=2)
    with quota.holding(GREEDY, 9):
        assert not quota.is_used_up(GREEDY)
        with quota.holding(GREEDY, 6), quota.holding(STRANGER, 5):
            assert [quota.is_used_up(a) for a in (GREEDY, NEIGHBOUR, STRANGER)] == [1, 0, 0]
            with quota.holding(NEIGHBOUR, 2):
                assert quota.is_used_up(NEIGHBOUR)
    assert not quota.is_used_up(GREEDY)
