"""The peer: strawberry with its defaults, returning a sheet from memory.

python stock_strawberry.py PORT SHEET.json
"""

import json
import sys
from pathlib import Path
from types import SimpleNamespace

import strawberry
import uvicorn
from strawberry.asgi import GraphQL


@strawberry.type
class Trait:
    name: str
    rating: int
    kind: str
    descriptor: str | None
    affinity: str | None
    toward: str | None
    applies: str


@strawberry.type
class Boon:
    name: str
    source: str
    effect: str
    amount: int
    applies: str


@strawberry.type
class Gear:
    name: str
    effect: str
    durability: str
    rating: int


@strawberry.type
class Character:
    id: strawberry.ID
    name: str
    wealth: int
    notes: str
    traits: list[Trait]
    boons: list[Boon]
    gear: list[Gear]


@strawberry.type
class Query:
    @strawberry.field
    def character(self, id: strawberry.ID) -> Character | None:
        return SHEET


SHEET = json.loads(Path(sys.argv[2]).read_bytes(), object_hook=lambda d: SimpleNamespace(**d))
uvicorn.run(GraphQL(strawberry.Schema(Query)), port=int(sys.argv[1]), log_level="warning")
