"""Standing in for Redis and the workers, straight on the database."""

import time

from sqlalchemy import func, select

from awen_api.storage import job_parts
from awen_core.games import read_spec
from awen_queue.messages import PartStatus, Report


def due(database):
    with database.reading() as connection:
        return job_parts.due(connection, time.time())


def report(database, task, news=PartStatus.DONE, text=None):
    text = text or read_spec(task.spec).work(task.part)
    with database.writing() as connection:
        job_parts.record(connection, Report.for_task(task, news, text))


def work_off(database):
    while batch := due(database):
        for entry in reversed(batch):
            report(database, entry.task)


def count(database, table):
    with database.reading() as connection:
        return connection.scalar(select(func.count()).select_from(table))
