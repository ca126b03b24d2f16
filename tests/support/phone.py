"""A client that keeps an offline copy of a campaign."""


class Phone:
    def __init__(self, client):
        self.client, self.path = client, f"/v1/campaigns/{client.campaign_id}/changes"
        self.revision, self.held, self.heard, self.pages = 0, {}, [], []

    def sync(self):
        """Catch up, and give the copy. `heard` and `pages` keep what it took."""
        more, after, self.heard, self.pages = True, {}, [], []
        while more:
            reply = self.client.get(self.path, params={"since": self.revision} | after)
            page = reply.raise_for_status().json()
            self.revision, more = page["revision"], page["more"]
            after = {"after": page["cursor"]} if page["cursor"] else {}
            self.pages.append(page | {"bytes": len(reply.content)})
            self.heard += page["changes"]
            for change in page["changes"]:
                self.held[change["kind"], change["id"]] = change["data"]
        return {key: data for key, data in self.held.items() if data}
