"""Keep an offline copy of a campaign up to date, as a phone would.

pip install 'gql[httpx]'
AWEN_TOKEN=... python sync_client.py copy.json
"""

import json
import os
import sys
from pathlib import Path

from gql import Client, GraphQLRequest
from gql.transport.exceptions import TransportQueryError
from gql.transport.httpx import HTTPXTransport

CHANGES = """query ($since: Int!, $after: String) {
  campaign {
    changes(since: $since, after: $after) { revision more cursor changes { kind id removed data } }
  }
}"""

url = os.environ.get("AWEN_URL", "http://127.0.0.1:8000")
headers = {"Authorization": f"Bearer {os.environ['AWEN_TOKEN']}"}
client = Client(transport=HTTPXTransport(f"{url}/graphql", headers=headers))

file = Path(sys.argv[1])
copy = json.loads(file.read_bytes()) if file.exists() else {"revision": 0, "things": {}}
more, cursor = True, None
while more:
    request = GraphQLRequest(CHANGES, variable_values={"since": copy["revision"], "after": cursor})
    try:
        page = client.execute(request)["campaign"]["changes"]
    except TransportQueryError as error:
        if error.errors[0]["extensions"]["code"] != "CONFLICT":
            raise
        # The server has been restored from a backup, and this copy may hold what it has lost.
        copy, cursor = {"revision": 0, "things": {}}, None
        continue
    for change in page["changes"]:
        things = copy["things"].setdefault(change["kind"], {})
        if change["removed"]:
            things.pop(change["id"], None)
        else:
            things[change["id"]] = change["data"]
    copy["revision"], more, cursor = page["revision"], page["more"], page["cursor"]
file.write_text(json.dumps(copy))
print(f"At revision {copy['revision']}.")
