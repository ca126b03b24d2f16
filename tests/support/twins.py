"""One of two campaigns that differ only in their secrets, and all that its table is told."""

import re
from itertools import count

from harness.clients import ADMIN_KEY, Client
from tests.support.sweeping import everything_read, everything_tried, outcome, players_moves

_TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+")
_WHOLE_HISTORY = """{ campaign { history(last: 200) {
    nodes { revision author command undid touched { kind entityId before after } }
} } }"""
_ALL_EVENTS = """{ campaign { recap(after: "0") { markdown } events(first: 200) { more events {
    id type author text details undid concerns { kind id } waiting { text options }
} } } }"""


def _id_or_problem(kind):
    fields = (name for name in ("id", "code", "message") if name in kind.fields)
    return f"{{ __typename {' '.join(fields)} }}"


class Twin:
    """Its ids follow from the number of the request, so both twins must send as many.

    Only times are taken out of a reply before it is kept.
    """

    def __init__(self, http, dice, ids, ruleset, number):
        self.dice, self.ruleset = dice, ruleset
        self._http, self._ids, self._number, self._requests = http, ids, number, count()
        self.replies = []
        self.guide = Client(self, ADMIN_KEY).found(ruleset=ruleset.upper())
        self.player, self.spectator = self.guide.invite("PLAYER"), self.guide.invite("SPECTATOR")
        self.campaign = self.guide.campaign_id
        self.seat = self.player.query("{ me { player } }")["me"]["player"]
        self._synced = 0

    def request(self, *arguments, **options):
        self._ids.seed(next(self._requests))
        return self._http.request(*arguments, **options)

    def either(self, first, second):
        """A secret, which is one thing in the first twin and another in the second."""
        return (first, second)[self._number]

    def does(self, mutation, **fields):
        """The Guide acts, and the table syncs. Gives the id of the result, if it has one."""
        return self._made(self._send(self.guide, mutation, fields))

    def plays(self, mutation, **fields):
        """As `does`, for the player."""
        return self._made(self.tries(mutation, **fields))

    def tries(self, mutation, **fields):
        """The player sends a mutation, which may be refused."""
        reply = self._send(self.player, mutation, fields)
        self._keep("player", [(mutation, reply.text)])
        return reply

    def asks(self, query):
        for who in ("player", "spectator"):
            self._keep(
                who, [(query, getattr(self, who).post("/graphql", json={"query": query}).text)]
            )

    def sweep(self, *ids):
        """The table reads all that it can, and the player tries every move, with each of `ids`."""
        for who in ("player", "spectator"):
            self._keep(who, everything_read(getattr(self, who), self.campaign, ids))
        self.asks(_WHOLE_HISTORY)
        self.asks(_ALL_EVENTS)
        self._keep("player", everything_tried(self.player, players_moves(self.ruleset), ids[:2]))

    def _send(self, client, mutation, fields):
        declared = f"$input: {mutation[0].upper()}{mutation[1:]}Input!"
        select = outcome(mutation) if client is self.player else outcome(mutation, _id_or_problem)
        document = f"mutation ({declared}) {{ made: {mutation}(input: $input) {select} }}"
        reply = client.post("/graphql", json={"query": document, "variables": {"input": fields}})
        self._sync(mutation)
        return reply

    def _sync(self, mutation):
        for who in ("player", "spectator"):
            page = getattr(self, who).get(
                f"/v1/campaigns/{self.campaign}/changes?since={self._synced}"
            )
            events = getattr(self, who).get(
                f"/v1/campaigns/{self.campaign}/events?after={self._synced}"
            )
            self._keep(who, [(f"sync after {mutation}", page.text + events.text)])
        self._synced = page.json()["revision"]

    def _keep(self, who, replies):
        self.replies += [(f"{who}: {asked}", _TIME.sub("TIME", reply)) for asked, reply in replies]

    @staticmethod
    def _made(reply):
        made = (reply.json().get("data") or {}).get("made")
        assert made is not None, reply.text
        assert "code" not in made, made
        return made.get("id")
