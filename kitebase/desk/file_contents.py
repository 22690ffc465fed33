"""What an attachment holds, in a form that the model takes. Only its bytes say what it is."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO

import chardet
import pypdf
from PIL import Image, ImageOps

from approvals.plumbing.text import clean

PDF, UNKNOWN = "application/pdf", "application/octet-stream"
MEGABYTE = 1_000_000
MOST_TEXT = 100_000
"""Characters that are decoded, which is more than a result shows."""
# Either would make a log pass for a binary file.
TERMINAL_CODES = r"\x1b\[[0-9;?]*[A-Za-z]"
"""They set a colour or move the cursor."""
STRAYS = r"[\a\x08]|\x00{8,}"
"""Bells, the backspaces of a progress bar, and the hole that a crash leaves."""

PICTURES = ["PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF", "AVIF"]
MAX_PIXELS = 50_000_000
# The API's limit for a request with many pictures, and the side of the square that is one token.
LONGEST_SIDE, PATCH = 2_000, 28
LARGEST_PNG = 1_500_000

# The script that serves a PDF often prints a blank line first, which viewers pass over.
BEFORE_A_PDF = re.compile(rb"\A(?:\xef\xbb\xbf|\s){1,1024}(?=%PDF-)")
MOST_PAGES = 15
LARGEST_PDF = 10 * MEGABYTE
PAGE_TOKENS = 4_600
"""The API sends a page both as text and as a picture."""
MOST_OPERATORS = 100_000
PDF_LIMITS = dict.fromkeys(
    [
        f"{stream}_maximum_output_length"
        for stream in ("zlib", "lzw", "run_length", "brotli", "array_based_stream")
    ],
    2 * MEGABYTE,
)


class Unreadable(Exception):
    """The message says why, to the model and to the team."""


@dataclass(frozen=True)
class Contents:
    kind: str
    text: str = ""
    media_type: str = ""
    shown: bytes = b""
    """A picture or a PDF, to be sent as it stands here."""
    tokens: int = 0
    """The most that `shown` is expected to take."""
    remark: str = ""


def contents_of(content: bytes) -> Contents:
    """This can be slow. It raises `Unreadable`, and nothing else, for any bytes."""
    if not content:
        raise Unreadable("It is empty.")
    content = BEFORE_A_PDF.sub(b"", content)
    media_type, encoding = _kind_of(content)
    if encoding:
        return Contents("text", _decoded(content, encoding))
    if media_type == PDF:
        return _pdf(content)
    if media_type.removeprefix("image/").upper() in PICTURES:
        return _picture(content)
    raise Unreadable(f"It is not text, a PDF or a picture in a usual format, but {media_type}.")


def text_in(content: bytes) -> str:
    """Empty unless it is a text file."""
    _, encoding = _kind_of(BEFORE_A_PDF.sub(b"", content))
    return _decoded(content, encoding) if encoding else ""


def _kind_of(content: bytes) -> tuple[str, str | None]:
    start = re.sub(TERMINAL_CODES.encode(), b"", content[: 4 * MOST_TEXT])
    kind = _detected(start)
    # Only now, since those bytes have a meaning in UTF-16 and in other formats' signatures.
    if kind == (UNKNOWN, None) and (rest := re.sub(STRAYS.encode(), b"", start)):
        return _detected(rest)
    return kind


def _detected(start: bytes) -> tuple[str, str | None]:
    found = chardet.detect(
        start, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=4 * MOST_TEXT
    )
    return found["mime_type"] or "", found["encoding"]


def _decoded(content: bytes, encoding: str) -> str:
    text = content[: 4 * MOST_TEXT].decode(encoding, "replace").removeprefix("\ufeff")
    return clean(re.sub(f"{TERMINAL_CODES}|{STRAYS}", "", text))[:MOST_TEXT]


def _picture(content: bytes) -> Contents:
    """It is drawn afresh, so its metadata, such as where it was taken, stays behind."""
    too_large = Unreadable(f"It is a picture of more than {MAX_PIXELS:,} pixels.")
    try:
        with Image.open(BytesIO(content), formats=PICTURES) as opened:
            # A JPEG is then read at a fraction of its size.
            opened.draft(None, (LONGEST_SIDE, LONGEST_SIDE))
            if opened.width * opened.height > MAX_PIXELS:
                raise too_large
            has_more = opened.format != "MPO" and getattr(opened, "is_animated", False)
            picture = _flattened(opened)
    except Image.DecompressionBombError:
        raise too_large from None
    except Unreadable:
        raise
    except Exception:
        # Each decoder has errors of its own.
        raise Unreadable("It is a damaged picture.") from None
    picture.save(drawn := BytesIO(), kind := "png")
    if drawn.tell() > LARGEST_PNG:
        picture.save(drawn := BytesIO(), kind := "jpeg", quality=85)
    tokens = math.ceil(picture.width / PATCH) * math.ceil(picture.height / PATCH)
    remark = "Only its first frame or page is shown." if has_more else ""
    return Contents("picture", "", f"image/{kind}", drawn.getvalue(), tokens, remark)


def _flattened(opened: Image.Image) -> Image.Image:
    """Upright, scaled down, and on white."""
    if opened.mode.startswith("I;16"):
        # Converting would clip all but its darkest shades to white.
        opened = opened.convert("I").point(lambda shade: shade / 256)
    picture = opened.convert("RGBA")
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    picture = ImageOps.exif_transpose(picture)
    flat = Image.new("RGB", picture.size, "white")
    flat.paste(picture, mask=picture)
    return flat


def _pdf(content: bytes) -> Contents:
    if len(content) > LARGEST_PDF:
        raise Unreadable(f"It is a PDF of more than {LARGEST_PDF // MEGABYTE} MB.")
    with pypdf.apply_configuration(None, **PDF_LIMITS):
        try:
            reader = pypdf.PdfReader(BytesIO(content))
            if reader.is_encrypted:
                raise Unreadable("It is an encrypted PDF.")
            pages = len(reader.pages)
        except Unreadable:
            raise
        except Exception:
            raise Unreadable("It is a damaged PDF.") from None
        if not 0 < pages <= MOST_PAGES:
            raise Unreadable(f"It is a PDF of {pages:,} pages, and the limit is {MOST_PAGES}.")
        return Contents("pdf", _text_of(reader), PDF, content, pages * PAGE_TOKENS)


def _text_of(reader: pypdf.PdfReader) -> str:
    """As much as is cheap to get. The model is shown the pages themselves."""
    allowance = iter(range(MOST_OPERATORS))
    pages: list[str] = []

    def spend(*_: object) -> None:
        next(allowance)

    with suppress(Exception):
        for page in reader.pages:
            pages.append(page.extract_text(visitor_operand_before=spend))
    return clean("\n\n".join(pages)).strip()[:MOST_TEXT]
