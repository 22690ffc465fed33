"""Draws the team's Markdown as HTML that runs nothing and loads nothing, or as plain text."""

from urllib.parse import urlsplit

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.token import Token

SCHEMES = ("", "http", "https", "mailto")


class Reader(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        try:
            return urlsplit(url).scheme in SCHEMES
        except ValueError:
            return False


# Line ends are kept, since many articles are plain text.
READER = Reader("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"])


def as_html(source: str) -> SafeString:
    """Raw HTML stays text, and a picture is named but not shown."""
    tokens = READER.parse(source)
    for token in tokens:
        # The pages' Content-Security-Policy forbids it.
        token.attrs.pop("style", None)
        if token.type in ("heading_open", "heading_close"):
            # The page has its own h1.
            token.tag = f"h{max(int(token.tag[1]), 2)}"
        token.children = token.children and list(map(_without_picture, token.children))
    drawn = READER.renderer.render(tokens, READER.options, {})
    return format_html('<div class="prose" dir="auto">{}</div>', mark_safe(drawn))


def as_text(source: str) -> str:
    """As a person would write it in a mail: with no marks or pictures, and links spelled out."""
    # Slow to load, and most pages never need it.
    from bs4 import BeautifulSoup

    from kitebase.desk.plain_text import plain_text

    return plain_text(BeautifulSoup(f"<div>{READER.render(source)}</div>", "lxml"))


def _without_picture(token: Token) -> Token:
    if token.type != "image":
        return token
    return Token("text", "", 0, content=f"[Picture: {token.content or token.attrs['src']}]")
