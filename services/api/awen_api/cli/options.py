"""Options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

DataDir = Annotated[
    Path | None,
    typer.Option(
        help="The folder for the database and the admin key.",
        show_default="AWEN_DATA_DIR, or ./awen-data",
    ),
]
