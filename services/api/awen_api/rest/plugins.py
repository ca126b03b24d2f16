"""Routes for plugins' own data. Its list is in `entities.py`, with the others."""

from awen_api.context import RequestContext
from awen_api.features.plugins import Keyed, PluginKey
from awen_api.rest import shapes
from awen_api.rest.operations import Operations, Work
from awen_core.refusals import NotFound
from awen_core.values import Document

operations = Operations("Plugins")


@operations.get("/campaigns/{id}/entity-by-key", Work.QUICK_READ, reply=shapes.keyed)
def get_entity_by_key(context: RequestContext, query: PluginKey) -> Keyed:
    """The entity on which the viewer's own entry, or else the Guide's, has this key."""
    entity = query.entity(context.table)
    if entity is None:
        raise NotFound(f'Nothing has the key "{query.key}" for the plugin "{query.plugin}".')
    data = Document(entity.view(context.table).model_dump(mode="json"))
    return Keyed(kind=entity.kind, id=entity.id, data=data)
