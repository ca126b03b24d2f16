"""Running the examples in the docs, in order, against a server.

- A `graphql` block is sent by whoever its first line names: "# As the Guide".
- An alias in a reply names the `id` under it for later blocks: `$heidrun`, or `$region1` in a list.
  An alias over a `secret` names a sender, and a `guideToken` becomes the Guide's.
- An `sh` block that starts with `curl` or `awen` is run by bash, with the variables given.
  The comment "# Put its id in $NAME" sets another.
- A `json` block must be contained in the reply before it.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from harness.clients import ADMIN_KEY

_BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def contains(whole, part):
    if isinstance(part, dict):
        return all(key in whole and contains(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) >= len(part) and all(map(contains, whole, part))
    return whole == part


class Reader:
    def __init__(self, client, senders, variables=(), folder=None):
        self.client, self.senders, self.variables = client, dict(senders), dict(variables)
        self.folder = folder

    def follow(self, page):
        """Gives the number of examples that were run."""
        blocks = _BLOCK.findall(Path(page).read_text(encoding="utf-8"))
        ran = 0
        for (language, text), (next_language, expected) in zip(
            blocks, [*blocks[1:], ("", "")], strict=True
        ):
            if language == "graphql":
                reply = self._send(text)
            elif language == "sh" and text.startswith(("curl", "awen")):
                reply = self._shell(text)
            else:
                continue
            ran += 1
            if next_language == "json":
                assert contains(reply, json.loads(expected)), f"{text}\ngave {reply}"
            else:
                assert "'Problem'" not in str(reply), f"{text}\ngave {reply}"
        return ran

    def _send(self, text):
        sender = re.match(r"# As (?:the )?(\w+)", text)
        client = self.client.using(sender and self.senders[sender[1].lower()])
        wanted = {name: self.variables[name] for name in re.findall(r"\$(\w+):", text)}
        reply = client.query(text, **wanted)
        assert {} not in reply.values(), f"{text}\nwas refused"
        self._remember("", reply)
        return reply

    def _shell(self, text):
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        text = text.replace("http://127.0.0.1:8000", str(self.client.http.base_url).rstrip("/"))
        done = subprocess.run(
            ["bash", "-ec", text.replace("curl ", "curl --silent --fail-with-body ")],
            env=os.environ | self.variables | {"PATH": path},
            cwd=self.folder,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0, f"{text}\n{done.stdout}{done.stderr}"
        if not done.stdout.startswith("{"):
            return done.stdout
        reply = json.JSONDecoder().raw_decode(done.stdout)[0]
        assert "errors" not in reply, f"{text}\ngave {reply}"
        for name in re.findall(r"Put its id in \$(\w+)", text):
            self.variables[name] = reply["id"]
        return reply

    def _remember(self, alias, value):
        if isinstance(value, list):
            for number, item in enumerate(value, start=1):
                self._remember(f"{alias}{number}", item)
        elif isinstance(value, dict):
            self.variables |= {alias: value["id"]} if "id" in value else {}
            self.senders |= {alias: value["secret"]} if "secret" in value else {}
            self.senders |= {"guide": value["guideToken"]} if "guideToken" in value else {}
            for key, inner in value.items():
                self._remember(key, inner)


def sample_reader(server, sample, folder):
    """A reader who has the sample campaign's ids and tokens, and works in `folder`."""
    heidrun, jif, zarrin = sample["characters"]
    known = {"heidrun": heidrun, "jif": jif, "zarrin": zarrin, "CHARACTER": heidrun}
    known |= {"CAMPAIGN": sample["campaign"], "ADMIN_KEY": ADMIN_KEY, "AWEN_DATA_DIR": str(folder)}
    known |= {"TOKEN": sample["tokens"]["player"], "GUIDE": sample["tokens"]["guide"]}
    shutil.copytree(
        "examples", folder / "examples", ignore=lambda *_: ["plugin"], dirs_exist_ok=True
    )
    return Reader(server.anyone, sample["tokens"] | {"admin": ADMIN_KEY}, known, folder)
