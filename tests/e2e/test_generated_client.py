"""A client that openapi-python-client generates from the document plays on a real server."""

import importlib
import json
import sys

import pytest

from harness.processes import AWEN, Server, run

CONFIG = {"post_hooks": [], "content_type_overrides": {"image/svg+xml": "text/plain"}}


@pytest.fixture
def table(tmp_path, monkeypatch):
    """The generated package, and a client of it for each role in the sample campaign."""
    sample = json.loads(run(AWEN, "demo", "--data-dir", tmp_path).stdout)
    (tmp_path / "config.json").write_text(json.dumps(CONFIG), encoding="utf-8")
    with Server(tmp_path) as server:
        url = f"{str(server.anyone.http.base_url).rstrip('/')}/v1"
        generate = [sys.executable, "-m", "openapi_python_client", "generate", "--fail-on-warning"]
        places = ["--config", tmp_path / "config.json", "--output-path", tmp_path / "awen_client"]
        done = run(generate, "--url", f"{url}/openapi.json", "--meta", "none", *places)
        assert done.returncode == 0, done.stdout + done.stderr
        monkeypatch.syspath_prepend(tmp_path)
        client = importlib.import_module("awen_client").AuthenticatedClient
        with client(url, sample["tokens"]["guide"]) as guide:  # noqa: SIM117
            with client(url, sample["tokens"]["player"]) as player:
                yield guide, player


def call(operation, client, *path, **arguments):
    return importlib.import_module(f"awen_client.api.{operation}").sync(
        *path, client=client, **arguments
    )


def test_a_staged_exchange_is_played_from_start_to_end(table):
    guide, player = table
    models = importlib.import_module("awen_client.models")

    def command(name, client, body):
        return call(f"commands.run_{name}", client, body=body)

    def waiting(client):
        return [item.command for item in call("access.get_me", client).waiting]

    me = call("access.get_me", player)
    wolf = command("create_opponent", guide, models.CreateOpponent(name="Wolf", threat=2))
    stakes = models.Stakes(models.Outcome.INJURE, injury=models.InjurySpec(name="Wounded"))
    attack = models.DeclareExchange(character=me.characters[0], target=wolf.id, stakes=stakes)
    id = command("declare_exchange", player, attack).id
    assert waiting(guide) == ["respondToExchange"]
    command("respond_to_exchange", guide, models.RespondToExchange(exchange=id))
    command("call_traits", player, models.CallTraits(exchange=id, calls=["Raider", "Jotunn"]))
    assert call("play.get_exchange_odds", player, id).win == 0.5
    for client, side, faces in ((guide, "opposition", [1, 1]), (player, "actor", [6, 5])):
        entered = models.Entry(faces=faces)
        hand = models.ReadyHand(exchange=id, side=models.Party(side), entered=entered)
        command("ready_hand", client, hand)
    rolled = command("roll_dice", player, models.RollDice(exchange=id))
    assert (rolled.winner, rolled.successes, waiting(player)) == ("actor", 2, ["allocate"])

    injuries = [models.Placement(rating=rating) for rating in (1, 2)]
    refused = command("allocate", guide, models.Allocate(exchange="none", injuries=injuries))
    assert (type(refused), refused.code) == (models.ProblemDocument, "not_found")
    done = command("allocate", player, models.Allocate(exchange=id, injuries=injuries))
    assert (done.stage, waiting(player)) == (models.Stage.DONE, [])

    synced = call("campaigns.get_changes", player, me.campaign, since=rolled.revision).changes
    [sheet] = (each.data for each in synced if isinstance(each, models.CharacterChanged))
    assert (type(sheet), sheet.injuries[0].ratings) == (models.CharacterView, [1, 2])
