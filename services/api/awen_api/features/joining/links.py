"""An invitation's link, and its QR picture."""

from io import BytesIO

from awen_api.context import RequestContext
from awen_api.features.joining.codes import written

_PIXELS_A_MODULE = 8


def link_to(code: str, context: RequestContext) -> str:
    """The code is in the fragment, which a browser sends to no server or proxy."""
    base = context.service.public_url or context.origin.url
    return f"{base.rstrip('/')}/#invite={written(code)}"


def qr_picture(link: str) -> str:
    """It has a white ground of its own, so that it scans on a dark page, and it can be resized."""
    import segno  # Most processes never draw one.

    picture, qr = BytesIO(), segno.make_qr(link, error="M")
    qr.save(
        picture,
        kind="svg",
        scale=_PIXELS_A_MODULE,
        light="white",
        title="Scan to join",
        omitsize=True,
        xmldecl=False,
        nl=False,
    )
    return picture.getvalue().decode()
