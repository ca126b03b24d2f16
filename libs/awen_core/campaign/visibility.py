"""Who may see each stored field. A field that does not say fails when its class is defined."""

from enum import Enum, auto
from typing import Annotated, Any, ClassVar, TypeVar

from awen_core.campaign.viewers import Viewer
from awen_core.values import Value

T = TypeVar("T")
V = TypeVar("V", bound=Value)


class _Mark(Enum):
    PUBLIC = auto()
    GUIDE_ONLY = auto()
    PRIVATE = auto()


Public = Annotated[T, _Mark.PUBLIC]
"""Shown to whoever can see the thing at all."""
GuideOnly = Annotated[T, _Mark.GUIDE_ONLY]
"""Shown to the Guide. Anyone else gets the view's default."""
Private = Annotated[T, _Mark.PRIVATE]
"""Never copied into a view. The `view` method may pass on what the viewer can know of it."""


class Marked(Value):
    """A stored record whose every field is `Public`, `GuideOnly` or `Private`."""

    __slots__ = ("_shown",)

    keeps_views: ClassVar[bool] = False
    """Whether to use a view again. That suits what is read far more often than it changes."""
    public_fields: ClassVar[tuple[str, ...]]
    guide_fields: ClassVar[tuple[str, ...]]

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        super().__pydantic_init_subclass__(**options)
        marks = {}
        for name, field in cls.model_fields.items():
            marks[name] = next((mark for mark in field.metadata if isinstance(mark, _Mark)), None)
            if marks[name] is None:
                raise TypeError(f"Mark {cls.__name__}.{name} as Public, GuideOnly or Private.")
        cls.public_fields = tuple(name for name in marks if marks[name] is _Mark.PUBLIC)
        cls.guide_fields = tuple(name for name in marks if marks[name] is not _Mark.PRIVATE)

    def show(self, view: type[V], viewer: Viewer, /, **more: object) -> V:
        """A view of the fields that the viewer may see, and of `more`."""
        is_guide = viewer.is_guide
        if not self.keeps_views:
            return self._new_view(view, is_guide, more)
        try:
            shown = object.__getattribute__(self, "_shown")
        except AttributeError:
            object.__setattr__(self, "_shown", shown := {})
        last: tuple[V, dict[str, object]] | None = shown.get((view, is_guide))
        if last is None or last[1] != more:
            last = shown[view, is_guide] = self._new_view(view, is_guide, more), more
        return last[0]

    def _new_view(self, view: type[V], is_guide: bool, more: dict[str, object]) -> V:
        names = self.guide_fields if is_guide else self.public_fields
        return view.model_validate({name: self.__dict__[name] for name in names} | more).compact()
