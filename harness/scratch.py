"""A scratch folder, and a PostgreSQL and a small disk in it, which go however the script ends."""

import errno
import os
import shlex
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp

from harness.processes import PATIENCE, free_port

AS_ROOT = os.geteuid() == 0
DISK_MEGABYTES = 512


class Scratch:
    def __init__(self, janitor):
        self._janitor = janitor
        self.folder = Path(mkdtemp(prefix="awen-"))
        self.afterwards("rm", "-rf", self.folder)
        self.folder.chmod(0o711)

    def afterwards(self, *command):
        """Have a command run at the end, before those that were given earlier."""
        print(shlex.join(map(str, command)), file=self._janitor.stdin, flush=True)


@contextmanager
def scratch_space():
    """A janitor process tidies up when its input closes, so even after a SIGKILL."""
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    with subprocess.Popen(
        ["sh", "-c", "tac | sh >/dev/null 2>&1"],
        cwd="/",
        stdin=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as janitor:
        yield Scratch(janitor)


class PostgreSQL:
    """Debian's newest, with its default settings, which include fsync."""

    def __init__(self, scratch):
        self._home, self._port = scratch.folder / "postgresql", free_port()
        self.url = f"postgresql://postgres@127.0.0.1:{self._port}/postgres"
        self._home.mkdir()
        if AS_ROOT:
            subprocess.run(["chown", "postgres", self._home], check=True)
        self._run("initdb", "--auth=trust", "--encoding=UTF8", "--username=postgres", "--no-sync")
        scratch.afterwards(*self._command("pg_ctl", "stop", "--mode=immediate"))
        self.start()

    def start(self):
        listening = f"-h 127.0.0.1 -p {self._port} -k {self._home}"
        self._run("pg_ctl", "start", "--log", self._home / "log", "-o", listening)

    def fail(self):
        """Stop without a checkpoint, so that the next start has to replay the log."""
        self._run("pg_ctl", "stop", "--mode=immediate")

    def _command(self, program, *arguments):
        newest = max(Path("/usr/lib/postgresql").iterdir(), key=lambda path: float(path.name))
        user = ["runuser", "-u", "postgres", "--"] if AS_ROOT else []
        return [*user, newest / "bin" / program, "-D", self._home / "data", *arguments]

    def _run(self, *command):
        quietly = {"cwd": "/", "stdout": subprocess.DEVNULL}
        subprocess.run(self._command(*command), check=True, timeout=PATIENCE, **quietly)


class SmallDisk:
    """A tmpfs, which only root may mount."""

    def __init__(self, scratch, folder):
        self._ballast = folder / "ballast"
        scratch.afterwards("umount", "--lazy", folder)
        mount = ["mount", "-t", "tmpfs", "-o", f"size={DISK_MEGABYTES}m", "tmpfs", folder]
        subprocess.run(mount, check=True)

    def start(self):
        self._ballast.unlink()

    def fail(self):
        with self._ballast.open("wb", buffering=0) as ballast:
            try:
                for _ in range(DISK_MEGABYTES + 1):
                    ballast.write(bytes(1 << 20))
            except OSError as error:
                if error.errno != errno.ENOSPC:
                    raise
