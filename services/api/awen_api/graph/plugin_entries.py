"""The field `pluginData`, which is read with one query for all of a type in a reply."""

from collections import defaultdict
from typing import Annotated, Any

from awen_api.graph.loading import loader
from awen_api.graph.types import Info, described
from awen_core.campaign.entities import Identified
from awen_core.campaign.plugin_data import PluginDataView, entries_seen, on, own_first
from awen_core.campaign.plugin_json import plugin_name
from awen_core.campaign.table import Table, remembered

Plugin = Annotated[str, described('The plugin\'s name, such as "foundry".')]


def plugin_data(root: Identified, info: Info, plugin: Plugin) -> list[PluginDataView]:
    """A plugin's entries on this: the viewer's own first, then the Guide's, then other seats'."""
    table, plugin = info.context.table, plugin_name(plugin)
    views = _views_by_entity(table, plugin)
    if root.id not in views:
        alike = loader(table).newly_in_reply(type(root), asker=(type(root), plugin))
        ids = {each.id for each in (root, *alike)} - views.keys()
        found = defaultdict(list)
        for entry in entries_seen(table, [on(id, plugin) for id in ids]):
            found[entry.entity_id].append(entry)
        views.update({id: loader(table).views(own_first(table, found[id])) for id in ids})
    return views[root.id]


@remembered()
def _views_by_entity(_table: Table, _plugin: str) -> dict[str, list[Any]]:
    return {}
