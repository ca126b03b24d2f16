"""Filling in a template, and the policy that keeps the result from running or loading anything."""

from base64 import b64encode
from collections.abc import Callable
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import TYPE_CHECKING, TypeVar

from markupsafe import Markup
from starlette.responses import Response

from awen_api.features.pictures.direction import isolated, with_direction, with_names_isolated
from awen_api.features.pictures.lettering import fit_text
from awen_core.names import counted, listed

if TYPE_CHECKING:
    from jinja2 import Environment

_NOT_IN_XML = dict.fromkeys((0xFFFE, 0xFFFF), "\N{REPLACEMENT CHARACTER}")


class Picture(Response):
    """A document that holds all it needs, and has one stylesheet."""


P = TypeVar("P", bound=Picture)


class Page(Picture):
    media_type = "text/html"


class Drawing(Picture):
    media_type = "image/svg+xml"


def page(name: str, /, **values: object) -> Page:
    return _render(Page, f"{name}.html", "page.css", values)


def drawing(name: str, /, **values: object) -> Drawing:
    return _render(Drawing, f"{name}.svg", "drawing.css", values)


@cache
def style_source(stylesheet: str) -> str:
    """What a Content-Security-Policy lists to allow this stylesheet and no other."""
    return f"'sha256-{b64encode(sha256(_style(stylesheet).encode()).digest()).decode()}'"


def _render(kind: type[P], name: str, stylesheet: str, values: dict[str, object]) -> P:
    template = _templates(isolated if kind is Page else _rounded).get_template(name)
    allowed = style_source(stylesheet)
    policy = f"default-src 'none'; style-src {allowed}; base-uri 'none'; form-action 'none'"
    text = template.render(values, style=_style(stylesheet), policy=policy)
    headers = {"Content-Security-Policy": policy, "X-Content-Type-Options": "nosniff"}
    return kind(text.translate(_NOT_IN_XML), headers=headers)


@cache
def _style(stylesheet: str) -> Markup:
    return Markup((files(__package__) / "templates" / stylesheet).read_text(encoding="utf-8"))


def _rounded(value: object) -> object:
    return f"{round(value, 2):g}" if isinstance(value, float) else value


@cache
def _templates(finalize: Callable[[object], object]) -> "Environment":
    """Every value that a template prints goes through `finalize`."""
    from jinja2 import Environment, PackageLoader, StrictUndefined  # Many servers draw nothing.

    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=finalize,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals["fit_text"] = fit_text
    templates.filters |= {"counted": counted, "listed": listed}
    templates.filters |= {f.__name__: f for f in (with_direction, isolated, with_names_isolated)}
    return templates
