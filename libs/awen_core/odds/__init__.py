"""Exact odds of an exchange, as fractions.

>>> exchange_odds(Side(dice=4), Side(dice=3)).win
Fraction(173483, 279936)

`sweep.py` explains the method. Importing this package does not load pydantic.
"""

from awen_core.odds.chances import Odds
from awen_core.odds.cost import estimated_seconds, estimated_table_seconds
from awen_core.odds.side import MAX_BOOST, MAX_DICE, MAX_HELPER_DICE, MAX_HELPERS, Side
from awen_core.odds.table import exchange_odds, odds_table

__all__ = [
    "MAX_BOOST",
    "MAX_DICE",
    "MAX_HELPERS",
    "MAX_HELPER_DICE",
    "Odds",
    "Side",
    "estimated_seconds",
    "estimated_table_seconds",
    "exchange_odds",
    "odds_table",
]
