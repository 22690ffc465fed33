"""A made-up picture and PDF, prepared as an attachment would be."""

from io import BytesIO

from PIL import Image

from approvals.models import Exhibit
from kitebase.desk.file_contents import contents_of

COLOUR = "green"


def exhibit(suffix: str) -> Exhibit:
    """It is never stored."""
    Image.new("RGB", (200, 200), COLOUR).save(drawn := BytesIO(), suffix)
    contents = contents_of(drawn.getvalue())
    return Exhibit(pk=1, media_type=contents.media_type, content=contents.shown)
