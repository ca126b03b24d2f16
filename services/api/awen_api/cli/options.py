"""Options that several commands take."""

from pathlib import Path
from typing import Annotated, Any

import typer

from awen_core.jobs.files import format_of
from awen_core.jobs.formats import Format


def _writable(output: Path | None) -> Path | None:
    """Refuse the suffix of a format that nothing here writes, before the command starts."""
    if output:
        format_of(output)
    return output


DataDir = Annotated[
    Path | None,
    typer.Option(
        help="The folder for the database and the admin key.",
        show_default="AWEN_DATA_DIR, or ./awen-data",
    ),
]
Output = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        help="The file to write. A name that ends in .gz is compressed.",
        metavar="FILE",
        show_default="standard output",
        callback=_writable,
    ),
]
OutputFormat = Annotated[
    Format | None,
    typer.Option(
        "--format",
        help="How to write it.",
        case_sensitive=False,
        show_default="by the file's suffix",
    ),
]
ServerUrl = Annotated[
    str | None,
    typer.Option("--server", help="Have this server's workers do the work.", metavar="URL"),
]
Token = Annotated[
    str | None,
    typer.Option("--token", envvar="AWEN_TOKEN", help="A token for the server.", metavar="TOKEN"),
]


def side_option(name: str, help: str, metavar: str) -> Any:
    """An option for one side of an exchange, listed under that side in the help."""
    panel = "The opposition" if name.startswith("--against") else "The actor"
    return typer.Option(name, help=help, metavar=metavar, rich_help_panel=panel, show_default=False)
