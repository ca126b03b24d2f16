"""The scene as one viewer takes it to be."""

from awen_core.advice.visible_state import visible_copy
from awen_core.campaign.table import Table
from awen_core.characters.character import Character
from awen_core.scenes.scene import Scene


def with_known_scene(table: Table) -> Table:
    """A scene that names only hidden characters looks like one that names nobody, so make it so.

    Otherwise, who is touched by a condition would tell the two apart. This writes on the table.
    """
    scene = Scene.at(table)
    if scene.present and not any(table.seen(Character, id) for id in scene.present):
        table.put(scene.but(present=()))
    return table


def known_copy(table: Table) -> Table:
    """A table on which to try anything, holding only what the viewer knows."""
    return with_known_scene(visible_copy(table))
