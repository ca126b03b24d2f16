"""Applying a command: the checks that every one of them passes."""

from pydantic import ValidationError

from awen_core.campaign.campaigns import require_ruleset
from awen_core.campaign.commands import Command, Undoing
from awen_core.campaign.entities import Entity, Viewable
from awen_core.campaign.players import Player
from awen_core.campaign.plugin_data import remove_stranded
from awen_core.campaign.sizes import check_size
from awen_core.campaign.table import Change, Table
from awen_core.campaign.viewers import SPECTATOR, Onlooker, Role, Viewer
from awen_core.refusals import Conflict, Forbidden
from awen_core.validation import invalid_input


def perform(command: Command, table: Table, expected_revision: int | None = None) -> Viewable:
    """Apply a command as the table's viewer. If it raises, the table is to be thrown away.

    With `expected_revision`, the command is refused if anything that it changes, and that the
    viewer can see, has been changed since.
    """
    if command.plays:
        require_ruleset(table, command.plays, command.mutation())
    if table.viewer.role not in command.roles:
        who = "the Guide and the players" if Role.PLAYER in command.roles else "the Guide"
        raise Forbidden(f"Only {who} can do that.")
    if expected_revision is not None and expected_revision > table.revision:
        raise Conflict(f"The campaign is only at revision {table.revision}. Read it again.")
    try:
        outcome = command.apply(table)
    except ValidationError as error:  # The result would be past a limit of what can be stored.
        raise invalid_input(error.errors()) from error
    changes = table.changes()
    if expected_revision is not None and any(
        before and before.revision_for(table.viewer) > expected_revision and before.seen_by(table)
        for before in (change.before for change in changes)
    ):
        raise Conflict(
            f"This has changed since revision {expected_revision}. Read it again and retry."
        )
    if command.undoing is not Undoing.REVERSES:
        for change in changes:
            if change.before or not command.imports:
                check_size(change)
    if table.viewer.is_guide:
        _keep_secrets(table, changes)
    remove_stranded(table, changes)
    return outcome


def _keep_secrets(table: Table, changes: list[Change]) -> None:
    """No revision may betray a change that looks like none to all but the Guide.

    A player's secret is always a whole note or entry of plugin data. Others see no revision of
    it until it is shared, and sharing it is a change that they do see.
    """
    unchanged = table.seen_as(table.viewer, unchanged=True)
    secrets = [
        (change.before, change.after)
        for change in changes
        if change.before
        and change.after
        and _is_secret(change.before, change.after, unchanged, table)
    ]
    for before, after in secrets:
        table.put(after, public_revision=before.revision_for(SPECTATOR))


def _is_secret(before: Entity, after: Entity, unchanged: Table, table: Table) -> bool:
    def looks_the_same(viewer: Viewer) -> bool:
        then, now = unchanged.seen_as(viewer), table.seen_as(viewer)
        if not (before.seen_by(then) and after.seen_by(now)):
            return before.seen_by(then) == after.seen_by(now)
        return vars(before.view(then)) | {"revision": 0} == vars(after.view(now)) | {"revision": 0}

    if any(vars(before)[name] != vars(after)[name] for name in before.public_fields):
        return False
    onlooker = Onlooker()
    return looks_the_same(onlooker) and all(
        looks_the_same(Viewer(Role.PLAYER, seat))
        for seat in onlooker.seats
        if table.find(Player, seat)
    )
