"""A token and a character, and the ordinary requests that are made with them."""

from typing import NamedTuple

from harness.raw_clients import graphql, request


class Seat(NamedTuple):
    token: str
    campaign: str
    character: str

    def read_sheet(self, serial=0):
        """The reply cache goes by a request's bytes, so a new serial defeats it."""
        return request(self.token, f"/v1/characters/{self.character}/sheet?n={serial}")

    def read_list(self, serial=0):
        return graphql(self.token, "{ campaign { characters { id name wealth } } }", n=serial)

    def sync(self, since):
        return request(self.token, f"/v1/campaigns/{self.campaign}/changes?since={since}")

    def roll(self):
        body = {"character": self.character, "calls": ["Raider"], "threat": 3}
        return request(self.token, f"/v1/campaigns/{self.campaign}/exchanges", body)

    def update(self, select="id", **fields):
        mutation = f"""mutation ($input: UpdateCharacterInput!) {{
          updateCharacter(input: $input) {{
            ... on Character {{ {select} }} ... on Problem {{ code }}
          }}
        }}"""
        return graphql(self.token, mutation, input={"id": self.character, **fields})


def seat_of(guide):
    """Add a character to a Guide's campaign."""
    return Seat(guide.token, guide.campaign_id, guide.add_character())
