"""One run: a cluster, its clients, and the faults that meet them."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event

from sqlalchemy import make_url

from awen_api.storage.database import Database
from harness import cluster
from harness.clients import ADMIN_KEY
from harness.receiver import LOOPBACK
from harness.scratch import PostgreSQL, SmallDisk, scratch_space
from tests.chaos.following import Listener, Subscriber
from tests.chaos.havoc import APIS, DATABASES, inflict, schedule
from tests.chaos.misbehaviour import Misbehaviour
from tests.chaos.playing import Player, found, keep_reading
from tests.chaos.receiving import Recipient
from tests.chaos.record import Record
from tests.chaos.retrying import Retrying, connections

CAMPAIGNS = 10
CLIENTS_EACH = 5
READERS = 2
MEMORY_SAMPLES = 10
MOST_SECONDS = 2400


class Run:
    """Everything that it starts is ended by `stack`."""

    def __init__(self, stack, storage):
        self.record = Record(deadline=time.monotonic() + MOST_SECONDS)
        self.members = {}  # In the order in which they have to start.
        self.faults, self.outages = [], []
        self._threads = stack.enter_context(ThreadPoolExecutor(3 * CAMPAIGNS * CLIENTS_EACH))
        self._start_cluster(stack, storage)
        stack.callback(self.record.stopped.set)
        self.memory = {name: [self.members[name].megabytes()] for name in APIS}
        urls = [self.members[name].url for name in APIS]
        self.anyone = Retrying(stack.enter_context(connections()), None, urls, self.record)
        admin = self.anyone.using(ADMIN_KEY)
        self.campaigns = [found(admin, number, CLIENTS_EACH) for number in range(CAMPAIGNS)]
        audience = [
            (campaign, token, self.record)
            for campaign in self.campaigns
            for token in (campaign.guides[0], campaign.spectator)
        ]
        self.subscribers = [Subscriber(*each) for each in audience]
        self.listeners = [Listener(*each) for each in audience]
        self.recipients = [
            Recipient(stack, each, self.anyone.using(each.guides[0])) for each in self.campaigns
        ]

    @property
    def processes(self):
        return {name: member for name, member in self.members.items() if name not in DATABASES}

    def rows(self, query):
        with closing(Database(make_url(self._url))) as database, database.reading() as connection:
            return connection.execute(query).all()

    def play(self, commands, faults, seed):
        start, finished = self._threads.submit, Event()
        apis = [self.members[name] for name in APIS]
        seats = [(campaign, token) for campaign in self.campaigns for token in campaign.guides]
        serials = range(1, commands + 1)
        players = [
            start(Player(self.anyone, *seat, serials[n :: len(seats)], seed).play)
            for n, seat in enumerate(seats)
        ]
        readers = [
            start(keep_reading, self.anyone, self.campaigns, finished) for _ in range(READERS)
        ]
        self._tasks = [*players, *readers, start(self._sample_memory, commands)] + [
            start(subscriber.follow, apis[:: (-1) ** n])
            for n, subscriber in enumerate(self.subscribers + self.listeners)
        ]
        self.faults = schedule(list(self.members), commands, faults, seed)
        for fault in self.faults:
            # Play must not run ahead and end, or the last faults would meet no client.
            self.record.allowed = fault.after + commands // (faults + 2)
            self._wait_for(fault.after)
            down = inflict(fault, self.members, self.record)
            self.outages += [span for name, span in down.items() if name in DATABASES]
        self.record.allowed = commands
        self._wait_for(commands)
        finished.set()
        for task in players + readers:
            task.result()

    def misbehave(self, **size):
        self.misbehaviour = Misbehaviour(self.members[APIS[0]], **size)

    def _wait_for(self, commands):
        """A client that has met something unexpected ends the run."""
        while len(self.record.answered) < commands:
            self.record.pause(0.02)
            for task in self._tasks:
                if task.done():
                    task.result()

    def _sample_memory(self, commands):
        for number in range(1, MEMORY_SAMPLES + 1):
            while len(self.record.answered) < commands * number // MEMORY_SAMPLES:
                self.record.pause(0.05)
            for name, samples in self.memory.items():
                samples.append(self.members[name].megabytes())

    def _start_cluster(self, stack, storage):
        scratch = stack.enter_context(scratch_space())
        data = scratch.folder / "data"
        data.mkdir()
        self._url = f"sqlite:///{data}/awen.sqlite"
        if storage == "postgresql":
            self.members["PostgreSQL"] = PostgreSQL(scratch)
            self._url = self.members["PostgreSQL"].url
        elif storage == "full-disk":
            self.members["disk"] = SmallDisk(scratch, data)
        with closing(Database(make_url(self._url))) as database:
            database.migrate()
        redis = cluster.redis(scratch.folder)
        self.members |= {"Redis": redis}
        self.members |= {f"worker {n}": cluster.worker(redis.url) for n in (1, 2)}
        # The long-lived one starts first and takes the webhooks, so that it has loaded their
        # libraries before its growth is measured.
        for name in reversed(APIS):
            self.members[name] = cluster.api(data, self._url, redis.url, webhook_allow=LOOPBACK)
        for member in self.processes.values():
            stack.enter_context(cluster.running(member))
