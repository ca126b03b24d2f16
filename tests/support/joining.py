"""Redeeming codes, adding devices and naming seats, as a client does."""

from datetime import UTC, datetime, timedelta

from harness.clients import Client


def from_now(**span):
    return (datetime.now(UTC) + timedelta(**span)).isoformat()


def redeem(client, code, key=None, **headers):
    headers |= {"Idempotency-Key": key} if key else {}
    return client.using(None).post("/v1/invitations/redeem", json={"code": code}, headers=headers)


def joined(client, invitation):
    reply = redeem(client, invitation["code"])
    assert reply.status_code == 200, reply.text
    return client.using(reply.json()["token"])


def another_device(client, **fields):
    return joined(client, client.command("addDevice", **fields))


def status_of(client, mutation, **body):
    return client.post(f"/v1/commands/{mutation}", json=body).status_code


def works(client):
    return client.get("/v1/me").status_code == 200


def id_of(client):
    return client.read("me")["id"]


def seat_of(client):
    return client.read("me")["player"]


class ActingFor(Client):
    """A bot that names a seat in every request."""

    def __init__(self, bot, seat):
        super().__init__(bot.http, bot.token)
        self.seat = seat

    def request(self, method, path, headers=(), **options):
        return super().request(method, path, {"Awen-Seat": self.seat} | dict(headers), **options)
