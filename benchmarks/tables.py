"""A table of 100,000 cells through a real server, printed as Markdown. It needs Linux's /proc.

    python -m benchmarks.tables [--runs 3]

Each run starts `awen serve` on an empty folder and warms its workers with small jobs. The clock
runs from submitting the table until its status is done, and the median is given. The last run
then streams the result in each format. Memory is each process's peak resident size by then.
"""

import argparse
import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from statistics import median
from tempfile import TemporaryDirectory

import httpx

from harness.usage import peak_megabytes, processor_seconds

PLACES = [None, 2, 3, 4, 5]
TABLE = {
    "dice": list(range(1, 21)),
    "place": PLACES,
    "helpers": [[], [2]],
    "against": list(range(1, 21)),
    "against_place": PLACES,
    "against_boost": [0, 1, 2, 3, 4],
}
FORMATS = {"CSV": "csv", "JSON": "json", "JSON Lines": "jsonl"}
KEY = "a-key-for-the-benchmark"


@contextmanager
def serving(workers):
    """A client, and the ids of the server's processes with the API's first."""
    settings = {k: v for k, v in os.environ.items() if not k.startswith("AWEN_")}
    command = [sys.executable, "-m", "awen_api.cli", "serve", "--port=0", f"--workers={workers}"]
    with (
        TemporaryDirectory() as folder,
        subprocess.Popen(
            [*command, "--data-dir", folder],
            env=settings | {"AWEN_ADMIN_KEY": KEY},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as server,
    ):
        try:
            said = ""
            while "Awen is at" not in said or said.count("has started") < workers:
                said += server.stdout.readline() or sys.exit(f"The server ended:\n{said}")
            url, bearer = re.search(r"Awen is at (\S+)", said)[1], f"Bearer {KEY}"
            pids = [server.pid, *re.findall(r"Worker (\d+)", said)]
            headers = {"Authorization": bearer}
            with httpx.Client(base_url=url, headers=headers, timeout=60, trust_env=False) as http:
                yield http, pids
        finally:
            server.terminate()


def finish(http, ranges):
    """Submit a table, wait for it, and give its path."""
    accepted = http.post("/v1/jobs", json={"kind": "odds_table", **ranges}).raise_for_status()
    job = f"/v1/jobs/{accepted.json()['id']}"
    while (seen := http.get(job).json())["status"] != "done":
        if seen["error"]:
            sys.exit(seen["error"])
        time.sleep(0.1)
    return job


def download(http, job, format):
    start = time.perf_counter()
    with http.stream("GET", f"{job}/result", params={"format": format}) as result:
        size = sum(map(len, result.raise_for_status().iter_bytes()))
    return f"{time.perf_counter() - start:.1f} s for {size / 1e6:.0f} MB"


def run(workers, *, downloading):
    """The seconds that the table took, and the other figures by name."""
    with serving(workers) as (http, pids):
        for dice in range(1, 5):
            finish(http, {"dice": [dice], "against": [1]})
        start, before = time.perf_counter(), [*map(processor_seconds, pids)]
        job = finish(http, TABLE)
        seconds = time.perf_counter() - start
        api, *used = (processor_seconds(pid) - was for pid, was in zip(pids, before, strict=True))
        figures = {
            "Processor time, workers": f"{sum(used):.1f} s",
            "Processor time, API and queue": f"{api:.1f} s",
        }
        for name, format in FORMATS.items() if downloading else ():
            figures[f"Streaming as {name}"] = download(http, job, format)
        api, *peaks = (f"{peak_megabytes(pid):.0f} MB" for pid in pids)
        figures["Peak memory, API and queue"] = api
        figures["Peak memory, each worker"] = ", ".join(peaks)
    return seconds, figures


def main():
    parser = argparse.ArgumentParser(description="Time a large table through a real server.")
    parser.add_argument("--runs", type=int, default=3, help="timings for each median")
    runs = parser.parse_args().runs
    # In turn, so that a busy spell on the machine falls on both.
    pairs = [[run(n, downloading=turn == runs - 1) for n in (1, 2)] for turn in range(runs)]
    one, two = (median(seconds for seconds, _ in each) for each in zip(*pairs, strict=True))
    (_, alone), (_, together) = pairs[-1]
    print("| 100,000 cells | One worker | Two workers |")
    print("| --- | ---: | ---: |")
    print(f"| Submitted to done | {one:.1f} s | {two:.1f} s |")
    print(f"| Speed-up | | {one / two:.2f}x |")
    for name in alone:
        print(f"| {name} | {alone[name]} | {together[name]} |")


if __name__ == "__main__":
    main()
