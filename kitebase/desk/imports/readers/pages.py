"""Reads a Markdown or HTML file as a help page, with the site around it left out."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bs4 import BeautifulSoup, ParserRejectedMarkup, Tag, UnusualUsageWarning
from markdown_it import MarkdownIt

from approvals.plumbing.errors import Invalid
from approvals.plumbing.text import clean
from kitebase.desk.imports.files import MEGABYTE, Source, read_text
from kitebase.desk.imports.readers import front_matter, mdx
from kitebase.desk.imports.readers.words import folded
from kitebase.desk.plain_text import (
    BLOCKS,
    GAP,
    HEADINGS,
    LISTS,
    is_deeper_than,
    one_line,
    plain_text,
)

MAX_MEGABYTES = 2
MAX_DEPTH = 500
TOO_DEEP = "Its markup is nested too deeply. Are end tags missing?"
HTML = (".html", ".htm")
SUFFIXES = (".md", ".markdown", ".mdx", *HTML)

# Each names a tag, .class, #id or attribute=value. CSS selectors are far slower.
NOT_TEXT = {"script", "style", "title", "template"}
NOT_CONTENT = {
    *NOT_TEXT,
    *("noscript", "svg", "iframe", "select", "textarea", "del", "s", "nav", "hidden"),
    *("role=navigation", "role=search", "role=banner", "role=contentinfo", "aria-hidden=true"),
    *(".breadcrumb", ".breadcrumbs", ".toc", ".headerlink", ".hash-link", ".skip-link"),
}
AROUND_CONTENT = {
    *("header", "footer", "aside", ".sidebar", ".navbar", ".nav", ".menu"),
    *("#sidebar", "#nav", "#footer"),
}
NOT_SHOWN = re.compile(r"display: ?none")
WITHIN_THE_PAGE = re.compile(r"^#")
BARE_TAG = re.compile(r"<([\w-]+)>")
# The fences of a callout, as Docusaurus and GitHub write them.
CALLOUT = re.compile(r"^(?::{3,} ?[a-z]*|\[![A-Z]+\])")

# The parser suspects a mistake in a page that holds only an address, or opens as XHTML does.
warnings.filterwarnings("ignore", category=UnusualUsageWarning)


@dataclass(frozen=True)
class Page:
    title: str
    body: str
    url: str
    public: bool
    understood: bool
    """False if the front matter could not be read, so that the page may be private."""

    has_gaps: bool


def read_page(file: Source) -> Page:
    try:
        return _read_page(file)
    except RecursionError:
        raise Invalid(TOO_DEEP) from None


def text_of_html(html: str, *, marked: bool = False) -> str:
    """The text of a message or an article that a helpdesk keeps as HTML."""
    if len(html) > MAX_MEGABYTES * MEGABYTE:
        raise Invalid(f"Its HTML is over the limit of {MAX_MEGABYTES} MB.")
    try:
        soup = _parse(clean(html))
        _remove(soup, NOT_TEXT)
        return plain_text(soup, marked=marked)
    except RecursionError:
        raise Invalid(TOO_DEEP) from None


def _read_page(file: Source) -> Page:
    text = read_text(file.path, megabytes=MAX_MEGABYTES, encoding=file.encoding)
    front, source = front_matter.split(text)
    is_html = file.suffix in HTML
    html = source if is_html else _render(source, is_mdx=file.suffix == ".mdx")
    soup = _parse(html)
    meta = {folded(str(tag.get("name", ""))): tag.get("content") for tag in soup.find_all("meta")}
    fields = meta | (front or {})
    tab_title = one_line(soup.title) if soup.title else ""
    banner = soup.h1
    content = _content(soup) if is_html else soup
    _remove(content, NOT_CONTENT)

    # An h1 outside the content may be the site's name, so the tab's title is the better guess.
    heading = content.h1 if tab_title else content.find(HEADINGS) or banner
    heading_text = one_line(heading) if heading else ""
    title = front_matter.text_of(fields.get("title")) or heading_text or tab_title
    if heading and folded(heading_text) == folded(title):
        heading.decompose()
    _remove_contents_lists(content)
    return Page(
        title=title or re.sub(r"[-_]+", " ", Path(file.name).stem).strip().capitalize(),
        body=plain_text(content, marked=True),
        url=front_matter.text_of(fields.get("url")),
        public=front is not None and front_matter.is_public(front) and front_matter.is_public(meta),
        understood=front is not None,
        has_gaps=not is_html and GAP in html,
    )


def _render(source: str, *, is_mdx: bool) -> str:
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    # Pasted from a word processor, a no-break space after # or 1. would undo the heading or list.
    source = source.replace("\N{NO-BREAK SPACE}", " ")
    if is_mdx or mdx.looks_like_mdx(source):
        # MDX indents what is inside a tag, and so has no indented code.
        markdown.disable("code")
        source = mdx.without_javascript(source)
    closed = {*re.findall(r"</([\w-]+)>", source.lower()), *BLOCKS, "br", "wbr"}
    tokens = markdown.parse(source)
    for token in (child for block in tokens for child in block.children or []):
        tag = BARE_TAG.fullmatch(token.content)
        if token.type == "html_inline" and tag and tag[1].lower() not in closed:
            # A tag that nothing closes is a placeholder, as in “sign in as <username>”.
            token.type = "text"
        elif token.type == "text":
            token.content = CALLOUT.sub("", token.content)
    return str(markdown.renderer.render(tokens, markdown.options, {}))


def _parse(html: str) -> BeautifulSoup:
    try:
        soup = BeautifulSoup(html, "lxml")
    except ParserRejectedMarkup:
        raise Invalid("Its HTML is too broken to read.") from None
    if is_deeper_than(soup, MAX_DEPTH - 1):
        raise Invalid(TOO_DEEP)
    return soup


def _content(soup: BeautifulSoup) -> Tag:
    main = next(iter(_tags(soup, {"main", "role=main"})), soup)
    articles = main.find_all("article")
    content = articles[0] if len(articles) == 1 else main
    # Inside an article, a header holds its title and an aside is a callout.
    _remove(content, AROUND_CONTENT if content is soup else {"footer"})
    return content


def _remove(content: Tag, names: set[str]) -> None:
    for tag in _tags(content, names):
        _blank(tag)


def _remove_contents_lists(content: Tag) -> None:
    for listing in content.find_all(LISTS):
        links = "".join(link.get_text() for link in listing.find_all("a", href=WITHIN_THE_PAGE))
        if links and folded(links) == folded(listing.get_text()):
            _blank(listing)


def _blank(tag: Tag) -> None:
    """Taking it out would search all its siblings."""
    tag.clear()
    tag.name, tag.attrs = "span", {}


def _tags(root: Tag, names: set[str]) -> list[Tag]:
    return [tag for tag in root.find_all() if not names.isdisjoint(_names_of(tag))]


def _names_of(tag: Tag) -> Iterator[str]:
    yield tag.name
    for attribute, value in tag.attrs.items():
        match attribute:
            case "class":
                yield from (f".{name}" for name in value)
            case "id":
                yield f"#{value}"
            case "hidden":
                yield "hidden"
            case "style" if NOT_SHOWN.search(str(value)):
                yield "hidden"
            case _:
                yield f"{attribute}={value}"
