"""Talking to the service as a client would, in process or over a socket."""

from harness.mutations import note_successes
from harness.sheets import RAIDER, rated

ADMIN_KEY = "admin-key-for-tests"


class Client:
    """An httpx client that holds one token."""

    def __init__(self, http, token=None):
        self.http = http
        self.token = token

    def using(self, token):
        return Client(self.http, token)

    def request(self, method, path, headers=(), **options):
        bearer = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        return self.http.request(method, path, headers=bearer | dict(headers), **options)

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path, **options):
        return self.request("POST", path, **options)

    def read(self, path, **query):
        """What a REST route under /v1 answers."""
        reply = self.get(f"/v1/{path}", params=query)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def command(self, mutation, **body):
        """Send a mutation over REST, and give its result."""
        reply = self.post(f"/v1/commands/{mutation}", json=body)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def graphql(self, query, **variables):
        return self.post("/graphql", json={"query": query, "variables": variables}).json()

    def query(self, query, **variables):
        reply = self.graphql(query, **variables)
        assert "errors" not in reply, reply["errors"]
        note_successes(query, reply["data"])
        return reply["data"]

    def campaign(self, fields):
        return self.query(f"{{ campaign {{ {fields} }} }}")["campaign"]

    def attempt(self, mutation, select="", key=None, expected=None, **fields):
        """Run a mutation. `select` is like "Faction { id }". Gives the result or the problem."""
        arguments = "idempotencyKey: $key"
        if expected is not None:
            arguments += f", expectedRevision: {expected}"
        document = f"""
            mutation ($input: {mutation[0].upper()}{mutation[1:]}Input!, $key: String) {{
              {mutation}(input: $input, {arguments}) {{
                {select and "... on " + select} ... on Problem {{ code message options }}
              }}
            }}"""
        return self.query(document, input=fields, key=key)[mutation]

    def do(self, mutation, select="", **fields):
        result = self.attempt(mutation, select, **fields)
        assert "code" not in result, result
        return result

    def refused(self, mutation, **fields):
        result = self.attempt(mutation, **fields)
        assert "code" in result, f"{mutation} was accepted"
        return result

    def found(self, name="The Salt Road", **fields):
        """With the admin key: start a campaign, and give a client for its Guide."""
        made = self.do("createCampaign", "NewCampaign { guideToken }", name=name, **fields)
        return self.using(made["guideToken"])

    def invite(self, role, name="Guest", **fields):
        issued = self.do("issueToken", "IssuedToken { secret }", name=name, role=role, **fields)
        return self.using(issued["secret"])

    def add_character(self, name="Heidrun", traits=RAIDER, **fields):
        fields |= {"name": name, "traits": rated(traits)}
        return self.do("createCharacter", "Character { id }", **fields)["id"]

    @property
    def campaign_id(self):
        return self.campaign("id")["id"]
