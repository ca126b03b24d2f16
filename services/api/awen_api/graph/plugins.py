"""Fields for plugins' own data."""

from typing import Annotated

import strawberry

from awen_api.context import view_type
from awen_api.features.plugins import PluginKey
from awen_api.graph.identity import unique_id
from awen_api.graph.interfaces import AnyView
from awen_api.graph.loading import Key, Link, in_reply, loader
from awen_api.graph.plugin_entries import Plugin, plugin_data
from awen_api.graph.types import Fields, Info, by_owner, described
from awen_core.campaign.campaigns import CampaignView
from awen_core.campaign.plugin_data import PluginDataView
from awen_core.games import ENTITIES


def entity_by_key(
    info: Info,
    plugin: Plugin,
    key: Annotated[str, described("The `key` of an entry, in the same letter case.")],
) -> AnyView | None:
    """The entity on which the viewer's own entry, or else the Guide's, has this key."""
    table = info.context.table
    found = PluginKey.checked(plugin, key).entity(table)
    return in_reply(info, found and found.view(table))


def entity_id(root: PluginDataView, info: Info) -> strawberry.ID:
    """The id of the entity that it is on."""
    return strawberry.ID(unique_id(info, root.entity_kind, root.entity_id))


def _holder(entry: PluginDataView) -> list[Key]:
    kind = ENTITIES.get(entry.entity_kind)
    return [(kind, entry.entity_id)] if kind else []


_HOLDER = Link(PluginDataView, _holder)


def entity(root: PluginDataView, info: Info) -> AnyView | None:
    """The entity that it is on. Null if that has since been hidden or deleted."""
    return next(iter(loader(info.context.table).follow(_HOLDER, root)), None)


FIELDS: Fields = by_owner(
    [
        *((view_type(kind), plugin_data) for kind in ENTITIES.values() if kind.holds_plugin_data),
        (CampaignView, entity_by_key),
        (PluginDataView, entity_id),
        (PluginDataView, entity),
    ]
)
