"""Reading a campaign's events as a client would."""


def page(client, **query):
    return client.read(f"campaigns/{client.campaign_id}/events", **query)


def events(client, **query):
    """Every page from `after` on."""
    found = page(client, **query)
    later = events(client, **query | {"after": found["cursor"]}) if found["more"] else []
    return found["events"] + later


def told(client, **query):
    return [(event["type"], event["text"]) for event in events(client, **query)]


def now(client):
    return page(client, after="now")["cursor"]


def recap(client, **query):
    return client.read(f"campaigns/{client.campaign_id}/recap", **query)
