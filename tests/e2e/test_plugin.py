"""The example plugin posts every roll once, whatever happens to its line, its server or itself."""

import re
from pathlib import Path

from harness.processes import Process, Server, eventually, free_port
from tests.support.cutting import CuttingProxy
from tests.support.needs import needs

PLUGIN = Path("examples/plugin")


@needs((PLUGIN / "node_modules").exists(), "npm install in examples/plugin")
def test_each_roll_is_posted_once_and_in_order(tmp_path):
    port, log, rolled = free_port(), tmp_path / "chat.log", []
    log.touch()

    def serve():
        return Server(tmp_path / "data", "--port", port, "--workers", 0)

    def plugin():
        return Process(["node", PLUGIN / "plugin.js", log], url=proxy.url, token=token)

    def roll():
        """Someone new rolls, so that the log tells each roll from the others."""
        rolled.append(name := f"Bjørn{len(rolled) + 1}")
        character = guide.add_character(name)
        guide.do("rollExchange", character=character, calls=["Jotunn"], threat=1)

    def posted():
        return re.findall(r"^\S.*?(Bjørn\d+)", log.read_text(encoding="utf-8"), re.MULTILINE)

    def catch_up():
        eventually(lambda: rolled[-1] in posted(), f"{rolled[-1]}'s roll")

    with CuttingProxy(port) as proxy, serve() as first:
        guide = first.admin.found()
        token = guide.invite("SPECTATOR", "Chat log").token
        with plugin() as running:
            running.says("live")
            proxy.cut()  # Before any event.
            roll()
            catch_up()
            for mark in (b'"exchange.rolled"', "Bjø".encode()[:-1], b"null}\n"):
                proxy.cut_after = mark  # Within an event, within a letter, and just before its end.
                roll()
                roll()
                catch_up()
                assert proxy.cut_after is None
            roll()
            first.kill()
            with serve() as second:
                guide = second.anyone.using(guide.token)
                roll()
                catch_up()
                running.kill()
                roll()
                with plugin():
                    roll()
                    catch_up()
    assert posted() == rolled
