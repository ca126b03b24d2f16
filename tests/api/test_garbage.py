import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

from awen_api.base.budget import MB, REQUEST, Budget, count_reply
from awen_api.base.garbage import Collector
from awen_core.refusals import TooCostly


class Read:
    """Something that a request holds."""


@pytest.fixture(autouse=True)
def _no_automatic_collection():
    gc.disable()
    yield
    gc.enable()


def test_a_cycle_is_collected_once_enough_bytes_have_been_counted():
    collector, read = Collector(), Read()
    read.cycle, alive = read, weakref.ref(read)
    del read
    collector.count(15 * MB)
    assert alive()
    collector.count(MB)
    assert not alive()


def test_the_refusal_of_stopped_work_does_not_keep_what_it_had_read():
    alive = weakref.WeakSet()

    def work():
        alive.add(read := Read())
        count_reply(151 * MB)
        return read

    with pytest.raises(TooCostly) as refused:
        Budget(REQUEST).run(work)
    assert ("150 MB" in refused.value.message, len(alive)) == (True, 0)


def test_collecting_does_not_disturb_a_tuple_that_another_thread_is_building():
    """CPython raises a `SystemError` if anything, such as `gc.get_objects`, refers to one."""
    with ThreadPoolExecutor(1) as other:
        collecting = other.map(lambda _: Collector().count(16 * MB), range(3))
        finished = other.submit(list, collecting)
        while not finished.done():
            assert tuple(number for number in range(100))[-1] == 99
        finished.result()
