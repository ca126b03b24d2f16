"""What a list of entities can be narrowed by."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

Facet = Callable[[Any], Iterable[object]]
"""The values under which a view is found. It never reads the entity, so it finds nothing hidden."""
Facets = Mapping[str, Facet]
"""By the name of the filter."""


def region_of(view: Any) -> Iterable[object]:
    return [view.place and view.place.region]
