"""Parses a mail's bytes, within limits, and takes its parts apart into text and files."""

import mimetypes
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from email.headerregistry import HeaderRegistry, UnstructuredHeader
from email.message import MIMEPart
from email.parser import BytesFeedParser, BytesHeaderParser
from email.policy import EmailPolicy
from functools import lru_cache
from io import BytesIO, IncrementalNewlineDecoder
from itertools import chain, count
from typing import cast

import webencodings

from approvals.plumbing.errors import Invalid
from approvals.plumbing.text import clean
from kitebase.desk.mail.charsets import in_its_own_encoding, readable
from kitebase.desk.mail.markup import Pages, check_size
from kitebase.desk.tickets import File

MAX_PARTS = 500
MAX_DEPTH = 30
MAX_LINES = 1_000_000
MAX_FIELDS = 1_000
MAX_HEADER = 2_000
MAX_HEADERS = 128 * 2**10
# A large mail is handled so many bytes at a time, since as one text each might take four.
PIECE = 2**16
# An editor may have put a byte-order mark or empty lines before the first header.
BEFORE_THE_HEADERS = re.compile(rb"\A(?:\xef\xbb\xbf)?\s*")
LONGEST_PLACEHOLDER, LONGEST_PREVIEW = 1_000, 200
MOSTLY = 0.5
TEXTS = ("text/plain", "text/html")
WORD = re.compile(rb"[\w\x80-\xff]+")
ADDRESS = re.compile(rb"\((?:https?://|mailto:)[^\s)]*")
PASTED = b"data:image/"
# Where format=flowed has wrapped a line that is neither quoted nor a signature's dashes.
SOFT_BREAK = re.compile(rb"^(?!>|-- $)(.*) \n(?=[^>\n])", re.MULTILINE)


class Policy(EmailPolicy):
    def header_fetch_parse(self, name: str, value: str) -> str:
        """Headers are parsed in quadratic time, so a long one is cut first."""
        return _parsed_header(self, name, value[:MAX_HEADER])


@lru_cache(maxsize=MAX_PARTS)
def _parsed_header(policy: Policy, name: str, value: str) -> str:
    """The library parses a header afresh each time it looks at a part's type."""
    if name.lower() == "subject":
        value = in_its_own_encoding(value)
    try:
        return cast(str, EmailPolicy.header_fetch_parse(policy, name, value))
    except (AttributeError, IndexError, TypeError, ValueError) as error:
        raise Invalid(f"Its {name} header is malformed.") from error


def _policy() -> Policy:
    headers = HeaderRegistry()
    # Their own parsers raise on some of what real programs write.
    for name in ("date", "message-id"):
        headers.map_to_type(name, UnstructuredHeader)  # type: ignore[arg-type]
    return Policy(header_factory=headers, refold_source="none")


POLICY = _policy()


def parse_headers(raw: bytes) -> MIMEPart:
    head = BEFORE_THE_HEADERS.sub(b"", raw[:MAX_HEADERS])
    return cast(MIMEPart, BytesHeaderParser(MIMEPart, policy=POLICY).parsebytes(head))


def parse(raw: bytes) -> MIMEPart:
    parts, described = count(1), 0

    class Part(MIMEPart):
        depth = 0

        def __init__(self, policy: Policy) -> None:
            super().__init__(policy)
            # The parser would keep an error for each odd line.
            self.defects = deque(maxlen=0)  # type: ignore[assignment]

        def attach(self, part: "Part") -> None:  # type: ignore[override]
            part.depth = self.depth + 1
            if part.depth > MAX_DEPTH:
                raise Invalid(f"Its parts are nested more than {MAX_DEPTH} deep.")
            if next(parts) > MAX_PARTS:
                raise Invalid(f"It has more than {MAX_PARTS} parts.")
            super().attach(part)

        def set_raw(self, name: str, value: str) -> None:
            if len(self) == MAX_FIELDS:
                raise Invalid(f"It has more than {MAX_FIELDS:,} headers.")
            nonlocal described
            described += len(value) if name.lower().startswith("content-") else 0
            if described > MAX_HEADERS:
                raise Invalid(f"Its Content- headers are over {MAX_HEADERS // 2**10} KiB in all.")
            super().set_raw(name, value)

    _check_lines(max(raw.count(b"\n"), raw.count(b"\r")))
    parser = BytesFeedParser(Part, policy=POLICY)  # type: ignore[arg-type]
    for piece in _pieces(BEFORE_THE_HEADERS.sub(b"", raw)):
        parser.feed(piece)
    return cast(MIMEPart, parser.close())


def header(mail: MIMEPart, name: str) -> str:
    """Decoded and on one line, or empty if it is absent."""
    return " ".join(clean(str(mail.get(name, ""))).split())


def as_written(mail: MIMEPart, name: str) -> list[str]:
    """Each header of that name, from the top down, with nothing decoded."""
    return [value for key, value in mail.raw_items() if key.lower() == name.lower()]


def children(part: MIMEPart) -> list[MIMEPart]:
    return part.get_payload() if part.is_multipart() else []  # type: ignore[return-value]


def contents_of(mail: MIMEPart) -> tuple[bytes, list[File]]:
    """What a mail program would show, in UTF-8, and the files."""
    texts = _texts(mail)
    # Base64 hides them from the count of the mail's own lines.
    _check_lines(sum(text.count(b"\n") for text, _ in texts))
    check_size([text for text, is_html in texts if is_html])
    pages = Pages()
    plain = (pages.text_of(text) if is_html else text for text, is_html in texts)
    return b"\n\n".join(filter(None, plain)), [*_files(mail), *pages.pictures]


def news_in(text: bytes, *, beside: bytes) -> float:
    """The share of its words that the other lacks."""
    words, others = (set(WORD.findall(each[:PIECE].lower())) for each in (text, beside))
    return len(words - others) / max(len(words), 1)


def _files(part: MIMEPart) -> Iterator[File]:
    if not _is_file(part):
        for child in _shown(part):
            yield from _files(child)
        return
    kind = part.get_content_type()
    content = b"".join(mail.as_bytes() for mail in children(part)) or _payload(part)
    name = part.get_filename() or f"attachment{mimetypes.guess_extension(kind) or ''}"
    yield File(name, kind, content)


def _check_lines(lines: int) -> None:
    if lines > MAX_LINES:
        raise Invalid(f"It has more than {MAX_LINES:,} lines.")


def _pieces(whole: bytes) -> Iterator[bytes]:
    return (whole[at : at + PIECE] for at in range(0, len(whole), PIECE))


def _texts(part: MIMEPart) -> list[tuple[bytes, bool]]:
    """Each with whether it is HTML."""
    if _is_file(part):
        return []
    if not part.is_multipart():
        text = _decoded(part)
        return [(text, part.get_content_subtype() == "html")] if text else []
    found = filter(None, map(_texts, _shown(part)))
    return _chosen(found) if part.get_content_subtype() == "alternative" else [*chain(*found)]


def _chosen(alternatives: Iterator[list[tuple[bytes, bool]]]) -> list[tuple[bytes, bool]]:
    """The plainest with any words, unless the HTML says something else, or has pasted pictures."""
    plainest, richer = next(alternatives, []), next(alternatives, [])
    plain = b" ".join(text for text, _ in plainest)
    pages = [text for text, is_html in richer if is_html]
    if not pages or any(is_html for _, is_html in plainest):
        return plainest
    with suppress(Invalid):
        _check_lines(sum(page.count(b"\n") for page in pages))
        check_size(pages)
        has_pictures = any(PASTED in page for page in pages)
        if not has_pictures and len(plain) > LONGEST_PLACEHOLDER:
            return plainest
        shown = ADDRESS.sub(b"", b" ".join(map(Pages().text_of, pages)))
        if news_in(plain, beside=shown) > MOSTLY:
            # A placeholder can't be told from what someone typed, so neither is dropped.
            return plainest + richer if has_pictures or news_in(shown, beside=plain) else plainest
        # A longer text that is all in the HTML lacks only what was quoted under it.
        is_preview = len(plain) <= LONGEST_PREVIEW and news_in(shown, beside=plain) > MOSTLY
        return richer if has_pictures or is_preview else plainest
    return plainest


def _shown(part: MIMEPart) -> list[MIMEPart]:
    """Only the first part of a report is meant for people."""
    return children(part)[:1] if part.get_content_subtype() == "report" else children(part)


def _is_file(part: MIMEPart) -> bool:
    if part.get_content_maintype() == "multipart":
        return False
    return part.get_content_type() not in TEXTS or part.is_attachment() or bool(part.get_filename())


def _payload(part: MIMEPart) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def _decoded(part: MIMEPart) -> bytes:
    """In UTF-8, or empty if it has no words."""
    payload, encoding = readable(_payload(part), part.get_content_charset(""))
    line_ends = IncrementalNewlineDecoder(None, translate=True)
    written, has_words = BytesIO(), False
    for piece in webencodings.iter_decode(_pieces(payload), encoding)[0]:
        # Apple Mail leaves this character where a file stood.
        words = clean(line_ends.decode(piece)).replace("\N{OBJECT REPLACEMENT CHARACTER}", "")
        has_words = has_words or bool(words.strip())
        written.write(words.encode())
    text = written.getvalue() if has_words else b""
    if str(part.get_param("format")).lower() == "flowed":
        _check_lines(text.count(b"\n"))
        space = b"" if str(part.get_param("delsp")).lower() == "yes" else b" "
        text = SOFT_BREAK.sub(rb"\1" + space, text)
    return text.strip()
