"""Campaigns that hold every kind of thing, and walking through GraphQL's replies."""

from functools import cache

from harness.large_campaigns import awen_campaign, edge_campaign


@cache
def rich_export(ruleset, share=0.002):
    return {"awen": awen_campaign, "edge": edge_campaign}[ruleset](share).export()


def imported(admin, export):
    """Gives the Guide of a new campaign."""
    reply = admin.post("/v1/campaigns/import", content=export).raise_for_status()
    return admin.using(reply.json()["tokens"]["guide"])


def objects_in(reply):
    """Every object with a `__typename`, however deep."""
    if isinstance(reply, dict) and "__typename" in reply:
        yield reply
    if isinstance(reply, dict | list):
        for inner in reply.values() if isinstance(reply, dict) else reply:
            yield from objects_in(inner)
