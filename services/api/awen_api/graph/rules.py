"""Awen's queries that need no token: odds and the catalog."""

from typing import Any

from awen_api.graph.types import Fields, Info, input_argument
from awen_core.catalog.catalog import Catalog, book
from awen_core.odds.report import OddsReport, SideSpec

_Actor: Any = input_argument(SideSpec, "Who acts.")
_Opposition: Any = input_argument(SideSpec, "Who responds.")


def odds(info: Info, actor: _Actor, opposition: _Opposition) -> OddsReport | None:
    """The exact odds of an exchange. Needs no token."""
    return info.context.odds_budget.report(actor.side(), opposition.side())


def catalog() -> Catalog:
    """The book's catalog. Needs no token."""
    return book()


FIELDS: Fields = {"Query": (odds, catalog)}
