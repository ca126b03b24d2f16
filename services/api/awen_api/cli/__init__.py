"""The `awen` command. Each command imports what it needs only when it runs."""

import sys

import typer

from awen_api.cli import (
    check_pack,
    demo,
    encounter,
    odds,
    operator,
    power_play,
    serve,
    simulate,
    table,
)
from awen_api.cli.edge_table import edge_table
from awen_api.cli.fight_table import fight_table
from awen_core.refusals import Refusal

app = typer.Typer(
    help="A rules engine and campaign service for the tabletop game Awen.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
for command in (serve.serve, demo.demo, odds.odds, table.table, check_pack.check_pack):
    app.command()(command)
for admin_command in (operator.campaigns, operator.backup, operator.schema, operator.export):
    app.command()(admin_command)
app.command("import")(operator.import_)
app.command()(power_play.power_play)
app.command()(encounter.encounter)
app.command()(encounter.forecast)
app.add_typer(simulate.simulate, name="simulate")
app.command()(fight_table)
app.add_typer(edge_table, name="edge-table")


def main() -> None:
    try:
        app()
    except Refusal as refusal:
        sys.exit(refusal.message)
