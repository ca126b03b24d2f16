"""What happened in a run, in numbers."""

from collections import Counter
from statistics import median, quantiles


def figures(run):
    record = run.record
    statuses = Counter(attempt.status for attempt in record.attempts)
    victims = Counter(name for fault in run.faults for name in fault.victims)
    followers = run.subscribers + run.listeners
    resumed = sum(each.connections - 1 for each in followers)
    delivered = sum(len(each.heard) for each in run.recipients)
    repeated = sum(len(each.receiver.accepted) for each in run.recipients) - delivered
    yield "Faults", ", ".join(f"{name} x{victims[name]}" for name in run.members)
    yield "Commands", f"{len(record.answered):,}, with {len(record.refused):,} refused by the rules"
    yield "Log entries", f"{len(record.entries):,}"
    yield (
        "Exchanges; jobs; reads",
        f"{len(record.rolls):,}; {len(record.jobs)}; {len(record.reads):,}",
    )
    yield "Subscribers", f"{len(followers)}, which resumed {resumed} times"
    yield "Events sent to subscribers", f"{sum(len(each.heard) for each in run.listeners):,}"
    yield "Events sent to webhooks", f"{delivered:,}, and {repeated} again"
    yield "Retries", f"{statuses[None]:,} after no reply, {statuses[503]:,} after a 503"
    if run.outages:
        yield from _outages(run)
    for name, samples in run.memory.items():
        megabytes = " ".join(f"{sample:.0f}" if sample else "down" for sample in samples)
        yield f"{name}, MB when idle and at each tenth", megabytes
    yield from _misbehaviour(run.misbehaviour)


def _misbehaviour(misbehaviour):
    yield "Growth for each event, bytes", f"{misbehaviour.bytes_an_event:,.0f}"
    yield "Misbehaving callers", f"{len(misbehaviour.trials)}, in {misbehaviour.seconds:.0f} s"
    for name, trial in misbehaviour.trials.items():
        peak = f"{trial.peak_megabytes:.0f}" if trial.peak_megabytes else "down"
        slowest = 1000 * max(trial.bystander.seconds)
        yield f"{name}: peak MB; bystander's longest wait, ms", f"{peak}; {slowest:,.0f}"


def _outages(run):
    attempts = run.record.attempts
    waits = [
        1000 * (each.answered - each.sent)
        for struck, back in run.outages
        for each in attempts
        if each.status == 503 and struck < each.sent < back
    ]
    p99 = quantiles(waits, n=100, method="inclusive")[-1]
    spread = f"median {median(waits):.0f}, p99 {p99:.0f}, most {max(waits):.0f}"
    yield "Time to a 503 with the database down, ms", f"{spread}, of {len(waits):,}"
    written = [each for each in attempts if each.is_write and each.status in (200, 201, 202)]
    delays = [
        min(each.answered for each in written if each.sent > back) - back for _, back in run.outages
    ]
    yield "From the database's return to a write, s", " ".join(f"{s:.2f}" for s in delays)
