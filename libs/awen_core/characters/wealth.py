"""A character's wealth (section 5). `outfitting.py` has the commands that spend it."""

from typing import Annotated

from pydantic import Field

STARTING_WEALTH = 50

Wealth = Annotated[int, Field(ge=0, le=1_000_000_000)]
