"""The costliest reads and commands as a campaign grows to its limits, printed as Markdown.

    python -m benchmarks.large_campaign [--shares 0.01 0.1 1] [--only TEXT]

Each campaign is imported into SQLite. A read goes through the whole API, in this process, and
misses the reply cache. A command is applied, stored and rolled back. Figures are processor time,
the least of three runs, or of as many as begin within two seconds.
"""

import argparse
import time
from contextlib import closing
from functools import partial
from itertools import count
from tempfile import TemporaryDirectory

from sqlalchemy import make_url
from starlette.testclient import TestClient

from awen_api.app import create_app
from awen_api.base.garbage import start_collecting
from awen_api.context import RequestContext
from awen_api.service import Service
from awen_api.storage.campaigns import StoredCampaign
from awen_api.storage.database import Database
from awen_core.campaign.viewers import GUIDE
from awen_core.games import COMMANDS
from awen_core.refusals import Refusal
from harness.clients import ADMIN_KEY, Client
from harness.large_campaigns import CAMPAIGNS

READS = {
    "awen": [
        "characters { id }",
        "characters { ties { id } }",
        "characters { openQuestions { key } answers { key } }",
        "drafts { guidance { next { step } } }",
        "creation { step }",
        "ties { id }",
        "dueSeries { family }",
        "openExchanges { turns { may } odds { win } obstacle }",
        "powerPlays { title }",
        'search(name: "toll") { id }',
    ],
    "edge": ["edgeCharacters { harm { id } }", "edgeClocks { id }"],
}
LONG_TEXT = "The Salters met the Watch. " * 740
_serials = count()


def awen_commands(guide):
    found = guide.campaign("characters { id traits { name } } groups { id } drafts { id }")
    hero, everyone = found["characters"][0], [each["id"] for each in found["characters"]]
    play = guide.campaign("powerPlays { id }")["powerPlays"][0]["id"]
    asked = {"character": hero["id"], "trait": hero["traits"][0]["name"], "key": "debts"}
    ties = [{"group": {"name": f"Creditor {n}"}} for n in range(2)]
    trades = [{"name": f"Trade {n}", "category": "Menial"} for n in range(500)]
    boon = {"effect": "boost", "trigger": {"traits": ["Jötunn"] * 50}}
    boons = [boon | {"name": f"Knack {n}"} for n in range(500)]
    return [
        ("adjustWealth", {"character": hero["id"], "by": 1}),
        ("rollExchange", {"character": hero["id"], "threat": 2, "calls": ["Fog"]}),
        ("declareExchange", {"character": hero["id"]}),
        ("setScene", {"present": everyone[:12]}),
        ("createOpponent", {"name": "Wolf", "threat": 3}),
        ("createRandomCharacter", {"seed": 1}),
        ("answerQuestion", asked | {"text": "To whom?", "answer": "Many.", "ties": ties}),
        ("updateGroup", {"id": found["groups"][0]["id"], "wants": "Peace."}),
        ("chooseHomeCulture", {"draft": found["drafts"][0]["id"], "culture": "Seafarers"}),
        ("createFaction", {"name": "The Salters"}),
        ("setCondition", {"name": "Fog", "rating": 3}),
        ("endTime", {"span": "week"}),
        ("updatePowerPlay", {"id": play, "truth": LONG_TEXT}),
        ("revealPowerPlay", {"id": play, "parts": [{"section": "truth"}]}),
        ("addHomebrew", {"pack": {"vocations": trades, "boons": boons}}),
    ]


def edge_commands(guide):
    hero = guide.campaign("edgeCharacters { id }")["edgeCharacters"][0]["id"]
    tracks = dict.fromkeys(("endurance", "ego", "focus", "resources", "willpower"), 5)
    return [
        ("edgeTakeRisk", {"character": hero, "position": "daring"}),
        ("edgeCreateCharacter", {"name": "Ash", "assets": [{"name": "Rope"}] * 200, **tracks}),
    ]


def read(client, fields):
    reply = client.graphql(f"query Read{next(_serials)} {{ campaign {{ {fields} }} }}")
    return reply["errors"][0]["extensions"]["code"] if "errors" in reply else None


def apply(service, campaign, mutation, fields):
    command = next(c for c in COMMANDS if c.mutation() == mutation).model_validate(fields)
    context = RequestContext(service, f"Bearer {ADMIN_KEY}")
    with service.database.writing() as connection, closing(connection.begin_nested()):
        try:
            context.apply(command, StoredCampaign.open(connection, campaign, lock=True), GUIDE)
        except Refusal as refusal:
            return refusal.code.name
    return None


def timed(work):
    """Its time, and its refusal if it has one."""
    timings = []
    while len(timings) < 3 and sum(timings) < 2:
        start = time.process_time()
        refusal = work()
        timings.append(time.process_time() - start)
    return f"{min(timings) * 1000:,.0f} ms{f' ({refusal})' if refusal else ''}"


def cases(service, admin, game, share):
    imported = admin.post("/v1/campaigns/import", content=CAMPAIGNS[game](share).export()).json()
    guide = admin.using(imported["tokens"]["guide"])
    player = guide.invite("PLAYER", player=guide.campaign("players { id }")["players"][0]["id"])
    for fields in READS[game]:
        yield f"`{fields}`, Guide", partial(read, guide, fields)
        yield f"`{fields}`, player", partial(read, player, fields)
    for mutation, fields in {"awen": awen_commands, "edge": edge_commands}[game](guide):
        yield f"`{mutation}`", partial(apply, service, imported["campaign"], mutation, fields)


def measure(share, only):
    with TemporaryDirectory() as folder:
        database = Database(make_url(f"sqlite:///{folder}/awen.sqlite"))
        database.migrate()
        service = Service(database, ADMIN_KEY)
        with closing(database), TestClient(create_app(service)) as http:
            return {
                name: timed(work)
                for game in CAMPAIGNS
                for name, work in cases(service, Client(http, ADMIN_KEY), game, share)
                if only in name
            }


def main():
    parser = argparse.ArgumentParser(description="Time reads and commands in large campaigns.")
    parser.add_argument("--shares", type=float, nargs="+", default=[0.01, 0.1, 1])
    parser.add_argument("--only", default="", help="the rows whose names hold this text")
    arguments = parser.parse_args()
    start_collecting()  # As `awen serve` does.
    columns = [measure(share, arguments.only) for share in arguments.shares]
    print(f"| Share of each limit | {' | '.join(f'{share:.0%}' for share in arguments.shares)} |")
    print(f"| --- |{' ---: |' * len(columns)}")
    for name in columns[0]:
        print(f"| {name} | {' | '.join(column[name] for column in columns)} |")


if __name__ == "__main__":
    main()
