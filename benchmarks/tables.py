"""A table of 100,000 cells on its way to the disk, printed as Markdown. It needs Linux's /proc.

    python -m benchmarks.tables [--runs 3] [--formats csv parquet]

The first table times `awen table` from its start until the file is on the disk, with no server.

For the second, each run starts `awen serve` on an empty folder and warms its workers with small
jobs. The clock runs from submitting the table until its status is done. The result is then
downloaded to a file in each format, by a client that accepts gzip, as most do. Memory is each
process's peak resident size by then.

Every figure is a median. To time another checkout, put its packages on PYTHONPATH, and name only
the `--formats` that it has.
"""

import argparse
import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from operator import sub
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, TemporaryFile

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
SAME_TABLE = (
    "1-20 1-20 --place none,2-5 --helpers none,2 --against-place none,2-5 --against-boost 0-4"
)
FORMATS = ["csv", "parquet", "jsonl", "long_csv"]
AWEN = [sys.executable, "-m", "awen_api.cli"]
KEY = "a-key-for-the-benchmark"


@contextmanager
def serving(workers):
    """A client, and the ids of the server's processes with the API's first."""
    settings = {k: v for k, v in os.environ.items() if not k.startswith("AWEN_")}
    command = [*AWEN, "serve", "--port=0", f"--workers={workers}"]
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
        time.sleep(0.05)
    return job


def download(http, job, format):
    with (
        http.stream("GET", f"{job}/result", params={"format": format}) as result,
        TemporaryFile() as file,
    ):
        file.writelines(result.raise_for_status().iter_bytes())


def on_server(workers, formats):
    """Each figure by name."""
    figures = {}

    @contextmanager
    def timed(step):
        def used():
            return sum(map(processor_seconds, pids)) + time.process_time()

        start, before = time.perf_counter(), used()
        yield
        figures[f"{step} (s)"] = time.perf_counter() - start
        figures[f"{step}, processor time (s)"] = used() - before

    with serving(workers) as (http, pids):
        for dice in range(1, 5):
            finish(http, {"dice": [dice], "against": [1]})
        with timed("Submitted to done"):
            job = finish(http, TABLE)
        for format in formats:
            with timed(f"Download as {format}"):
                download(http, job, format)
        api, *peaks = map(peak_megabytes, pids)
    return figures | {"Peak memory, API and queue (MB)": api, "A worker's (MB)": max(peaks)}


def on_command_line(format):
    """The seconds, the processor time of every process, and the megabytes."""
    with TemporaryDirectory() as folder:
        file, before = Path(folder, "table"), os.times()
        command = [*AWEN, "table", *SAME_TABLE.split(), "--format", format, "-o", file]
        subprocess.run(command, check=True)
        _, _, user, system, seconds = map(sub, os.times(), before)
        return seconds, user + system, file.stat().st_size / 1e6


def main():
    parser = argparse.ArgumentParser(description="Time a large table on its way to the disk.")
    parser.add_argument("--runs", type=int, default=3, help="timings for each median")
    parser.add_argument("--formats", nargs="+", default=FORMATS, help="the formats to write")
    options = parser.parse_args()
    print("| `awen table`, 100,000 cells | Time (s) | Processor time (s) | Size (MB) |")
    print("| --- | ---: | ---: | ---: |")
    for format in options.formats:
        runs = [on_command_line(format) for _ in range(options.runs)]
        print(row(format, *zip(*runs, strict=True)), flush=True)
    # In turn, so that a busy spell on the machine falls on both.
    pairs = [[on_server(n, options.formats) for n in (1, 2)] for _ in range(options.runs)]
    print("\n| On a server, 100,000 cells | One worker | Two workers |")
    print("| --- | ---: | ---: |")
    for name in pairs[0][0]:
        print(row(name, *([pair[n][name] for pair in pairs] for n in (0, 1))))


def row(name, *columns):
    return f"| {name} | {' | '.join(f'{median(column):.1f}' for column in columns)} |"


if __name__ == "__main__":
    main()
