"""`awen check-pack`."""

import sys
import tomllib
from pathlib import Path
from typing import Annotated

import typer

from awen_core.refusals import InvalidInput


def check_pack(
    file: Annotated[
        Path, typer.Argument(help="A .json or .toml pack.", exists=True, dir_okay=False)
    ],
    as_json: Annotated[
        bool, typer.Option("--json", help="Print it, ready for addHomebrew.")
    ] = False,
) -> None:
    """Check a homebrew pack against the book, and report faults by entry and field."""
    from awen_core.blank_names import refuse_blank_names
    from awen_core.catalog.catalog import book
    from awen_core.catalog.packs import FaultyPack, read_pack

    try:
        pack = read_pack(_read_document(file), book())
    except FaultyPack as faulty:
        sys.exit("\n".join(faulty.faults))
    refuse_blank_names(pack)
    if as_json:
        print(pack.model_dump_json(indent=2, exclude_defaults=True, ensure_ascii=True))
    else:
        sizes = (f"{section} {len(entries)}" for section, entries in pack if entries)
        print(f"No faults. Entries: {', '.join(sizes) or 'none'}.")


def _read_document(file: Path) -> object:
    from awen_api.base.documents import read_json, read_text

    if file.suffix.lower() != ".toml":
        return read_json(file.read_bytes(), str(file))
    try:
        return tomllib.loads(read_text(file))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InvalidInput(f"{file} is not valid TOML: {error}.") from error
