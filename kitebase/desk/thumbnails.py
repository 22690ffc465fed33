"""Small copies of attached pictures. Each is drawn afresh, so no stranger's bytes reach a page."""

from io import BytesIO

from PIL import Image, ImageOps

FORMATS = ["PNG", "JPEG", "GIF", "WEBP"]
SIZE = (640, 480)
MAX_PIXELS = 16_000_000


def thumbnail(content: bytes) -> bytes | None:
    """A PNG, or None if it is no picture of those formats, is damaged, or is too large."""
    try:
        with Image.open(BytesIO(content), formats=FORMATS) as picture:
            # A JPEG is then read at a fraction of its size.
            picture.draft(None, SIZE)
            if picture.width * picture.height > MAX_PIXELS:
                return None
            picture.thumbnail(SIZE)
            small = ImageOps.exif_transpose(picture).convert("RGBA")
        small.info.clear()
        small.save(drawn := BytesIO(), "PNG")
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        return None
    return drawn.getvalue()
