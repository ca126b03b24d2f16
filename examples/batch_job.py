"""Have the workers draw up an odds table, wait for it over a subscription, and print it as CSV.

pip install 'gql[httpx,websockets]'
AWEN_TOKEN=... python batch_job.py > odds.csv
"""

import os
import sys

import httpx
from gql import Client, GraphQLRequest
from gql.transport.websockets import WebsocketsTransport

PROGRESS = "subscription ($id: ID!) { job(id: $id) { status progress } }"

url = os.environ.get("AWEN_URL", "http://127.0.0.1:8000")
headers = {"Authorization": f"Bearer {os.environ['AWEN_TOKEN']}"}
rest = httpx.Client(base_url=f"{url}/v1", headers=headers)
live = WebsocketsTransport(f"{url.replace('http', 'ws', 1)}/graphql", init_payload=headers)

spec = {"kind": "odds_table", "dice": [1, 2, 3, 4], "place": [None, 5], "against": [1, 2, 3]}
id = rest.post("/jobs", json=spec).raise_for_status().json()["id"]
for event in Client(transport=live).subscribe(GraphQLRequest(PROGRESS, variable_values={"id": id})):
    print("{status} {progress:.0%}".format(**event["job"]), file=sys.stderr)
print(rest.get(f"/jobs/{id}/result", params={"format": "csv"}).raise_for_status().text, end="")
