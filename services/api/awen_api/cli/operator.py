"""`awen export`, `import`, `backup` and `schema`. They work on the data folder, live or not."""

import json
from codecs import iterdecode
from pathlib import Path
from typing import Annotated

import typer

from awen_api.cli.options import DataDir, Output
from awen_api.cli.output import reading, writing_to
from awen_core.jobs.files import format_of
from awen_core.jobs.formats import Format
from awen_core.refusals import InvalidInput

CampaignId = Annotated[str, typer.Argument(help="The campaign's id. See `awen campaigns`.")]


def campaigns(data_dir: DataDir = None) -> None:
    """List the campaigns' ids and names."""
    from awen_api.cli.opening import operator_context
    from awen_api.features.admin import list_campaigns

    with operator_context(data_dir) as context, writing_to(None) as write:
        after = ""
        while page := list_campaigns(context, 200, after):
            write("".join(f"{campaign.id}  {campaign.name}\n" for campaign in page))
            after = page[-1].id


def export(
    campaign: CampaignId,
    character: Annotated[str | None, typer.Option(help="Export only this character.")] = None,
    output: Output = None,
    data_dir: DataDir = None,
) -> None:
    """Write a campaign, or one of its characters, as JSON with its homebrew and history."""
    from awen_api.cli.opening import operator_context
    from awen_api.features.export.exporting import export_campaign, export_character

    if output and format_of(output) not in (None, Format.JSON):
        raise InvalidInput("An export is JSON. End its name in .json, or .json.gz to compress it.")
    with operator_context(data_dir, campaign) as context, writing_to(output) as write:
        chunks = export_character(context, character) if character else export_campaign(context)
        for text in iterdecode(chunks, "utf-8"):
            write(text)


def import_(
    file: Annotated[Path, typer.Argument(help="An export.", exists=True, dir_okay=False)],
    into: Annotated[str | None, typer.Option(help="For a character: the campaign's id.")] = None,
    data_dir: DataDir = None,
) -> None:
    """Bring in an export, whole or not at all, and print its new id."""
    from awen_api.cli.opening import operator_context
    from awen_api.features.export.importing_campaigns import import_campaign
    from awen_api.features.export.importing_characters import import_character

    with operator_context(data_dir, into, create=not into) as context, reading(file) as document:
        if into:
            sheet = import_character(context, document, limited=False)
            print(sheet.model_dump_json(include={"id"}))
        else:
            print(import_campaign(context, document).model_dump_json())


def backup(
    file: Annotated[Path, typer.Argument(help="The copy to make. It must not exist yet.")],
    data_dir: DataDir = None,
) -> None:
    """Copy a SQLite database safely, even while it is being served."""
    from awen_api.cli.opening import operator_context

    with operator_context(data_dir) as context:
        context.service.database.back_up(file)


def schema(
    openapi: Annotated[
        bool, typer.Option("--openapi", help="Print REST's OpenAPI document instead.")
    ] = False,
) -> None:
    """Print the GraphQL schema."""
    from awen_api.graph.schema import schema as graph
    from awen_api.rest.api import OPERATIONS
    from awen_api.rest.openapi import openapi_document

    with writing_to(None) as write:
        write(f"{json.dumps(openapi_document(OPERATIONS)) if openapi else graph}\n")
