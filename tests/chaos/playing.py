"""What the clients do: spend, roll, submit jobs and read, noting all that they are told."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from random import Random

from awen_core.catalog.catalog import book
from tests.chaos.record import Entry
from tests.chaos.retrying import connections

CHARACTERS = 4
RIVALS = 3

_GEAR = {"effect": "PLACE_DIE", "durability": "DEGRADING", "rating": 4}
_PRICE = book().price("place_die", "degrading", 4)
_ROLLED = "Exchange { id revision actor { faces } opposition { faces } }"


@dataclass(frozen=True)
class Campaign:
    id: str
    characters: list[str]
    guides: list[str]
    spectator: str
    revision: int  # Where the log stood when play began.


def found(admin, number, clients):
    """A campaign with a Guide's token for each client, since only a Guide can grant wealth."""
    guide = admin.found(f"Campaign {number}")
    characters = [guide.add_character(f"Raider {n}") for n in range(CHARACTERS)]
    guides = [guide.invite("GUIDE", f"Client {n}").token for n in range(clients)]
    spectator = guide.invite("SPECTATOR").token
    start = guide.campaign("id revision characters { id wealth }")
    for character in start["characters"]:
        admin.record.gained(character["id"], character["wealth"])
    return Campaign(start["id"], characters, guides, spectator, start["revision"])


class Player:
    """One client. Its commands take their numbers from `serials`, which is shared with no other."""

    def __init__(self, anyone, campaign, token, serials, seed):
        self.client = anyone.using(token)
        self.record, self.campaign = anyone.record, campaign
        self.serials = list(serials)
        self.random = Random(f"{seed} {serials}")

    def play(self):
        moves = {self.pay: 35, self.buy: 20, self.roll: 35, self.stage: 8, self.submit: 2}
        with connections() as self.client.http:
            while self.serials:
                while len(self.record.answered) >= self.record.allowed:
                    self.record.pause(0.02)
                (move,) = self.random.choices(list(moves), list(moves.values()))
                character = self.random.choice(self.campaign.characters)
                move(character, self.serials.pop())
                if self.random.random() < 0.25:
                    read(self.client, self.campaign, character)

    def pay(self, character, serial):
        """Half of these take wealth away, and so race each other to be refused."""
        by = self.random.choice([serial, -serial])
        self._spend("adjustWealth", character, serial, by, gain=by, by=by)

    def buy(self, character, serial):
        name = f"Charm {serial}"
        self._spend("buyGear", character, serial, name, gain=-_PRICE, name=name, **_GEAR)

    def roll(self, character, serial):
        action, path = f"Roll {serial}", f"/v1/campaigns/{self.campaign.id}/exchanges"
        body = {"character": character, "action": action, "calls": ["Raider"], "threat": 3}
        exchange = self._post(path, body, serial)
        self._logged("rollExchange", action, exchange)
        self.record.rolls[exchange["id"]].add(faces(exchange))

    def stage(self, character, serial):
        """Declare an exchange and answer it. Then several of the table's clients roll at once."""
        if len(self.serials) <= RIVALS:
            self.roll(character, serial)
            return
        own, terms = self.client.token, {"character": character, "takesTurn": False}
        id = self._step("declareExchange", own, serial, action=f"Stage {serial}", **terms)["id"]
        self._step("respondToExchange", own, self.serials.pop(), exchange=id, threat=6)
        tokens = self.random.sample(self.campaign.guides, RIVALS)
        serials = [self.serials.pop() for _ in tokens]
        with ThreadPoolExecutor(RIVALS) as rivals:
            rolled = rivals.map(partial(self._step, "rollDice", exchange=id), tokens, serials)
            self.record.rolls[id] = set(map(faces, rolled))

    def submit(self, _character, serial):
        dice, against = (sorted(self.random.sample(range(1, 51), 16)) for _ in range(2))
        job = self._post(
            "/v1/jobs", {"kind": "odds_table", "dice": dice, "against": against}, serial
        )
        self.record.jobs[job["id"]] = self.client.token, dice, against

    def _step(self, command, token, serial, **fields):
        exchange = self.client.using(token).do(command, _ROLLED, key=str(serial), **fields)
        self.record.answered.append(serial)
        self._logged(command, fields.get("exchange") or fields["action"], exchange)
        return exchange

    def _post(self, path, body, serial):
        reply = self.client.post(path, json=body, headers={"Idempotency-Key": str(serial)})
        assert reply.is_success, reply.text
        self.record.answered.append(serial)
        return reply.json()

    def _spend(self, command, character, serial, mark, gain, **fields):
        sheet = self.client.attempt(
            command, "Character { revision }", key=str(serial), character=character, **fields
        )
        self.record.answered.append(serial)
        if "code" in sheet:
            assert sheet["code"] == "AGAINST_THE_RULES", sheet
            self.record.refused.append(serial)
        else:
            self._logged(command, mark, sheet)
            self.record.saw(character, sheet["revision"])
            self.record.gained(character, gain)

    def _logged(self, command, mark, reply):
        self.record.entries.add(Entry(self.campaign.id, command, mark))
        self.record.saw(self.campaign.id, reply["revision"])


def faces(exchange):
    return tuple(tuple(exchange[side]["faces"]) for side in ("actor", "opposition"))


def read(client, campaign, character):
    """A sheet by REST and the campaign by GraphQL. Neither may be older than anyone has seen."""
    record = client.record
    for id, fetch in {
        character: lambda: client.get(f"/v1/characters/{character}/sheet").json(),
        campaign.id: lambda: client.campaign("revision"),
    }.items():
        known = record.revisions[id]
        revision = fetch()["revision"]
        record.reads.append(id)
        record.saw(id, revision)
        if revision < known:
            record.stale.append(f"{id} was read at revision {revision}, after {known}")


def keep_reading(anyone, campaigns, finished):
    """Ask for the same few things again and again, so that replies come from the caches."""
    readers = [(anyone.using(campaign.spectator), campaign) for campaign in campaigns]
    while not finished.is_set():
        for reader, campaign in readers:
            read(reader, campaign, campaign.characters[0])
            anyone.record.pause(0.02)
