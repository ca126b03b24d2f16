"""What a process uses, from Linux's /proc."""

import os
import re
import time
from pathlib import Path

_IDLE_SHARE = 0.15
_GLANCE_SECONDS = 0.1


def megabytes(pid, field="VmRSS"):
    """Resident memory, or None once the process has ended."""
    try:
        status = Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return None
    found = re.search(rf"{field}:\s+(\d+)", status)
    return found and int(found[1]) * 1024 / 1e6


def peak_megabytes(pid):
    return megabytes(pid, "VmHWM")


def reset_peak(pid):
    Path(f"/proc/{pid}/clear_refs").write_text("5")


def children(pid):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            parent = int(_statistics(process.name)[1])
        except OSError:
            continue
        if parent == pid:
            found.append(int(process.name))
    return found


def processor_seconds(pid):
    fields = _statistics(pid)
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def processor_share(pid, seconds):
    """Wait, and give the share of one core that the process used meanwhile."""
    before = processor_seconds(pid)
    time.sleep(seconds)
    return (processor_seconds(pid) - before) / seconds


def wait_until_idle(pid, most_seconds):
    """Gives the seconds for which the process stayed busy."""
    busy = 0
    while busy < most_seconds and processor_share(pid, _GLANCE_SECONDS) > _IDLE_SHARE:
        busy += _GLANCE_SECONDS
    return busy


def _statistics(pid):
    return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()
