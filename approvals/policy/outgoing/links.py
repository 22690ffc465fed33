"""Finds links, and bare host names that a mail program would turn into links."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from approvals.policy.outgoing.addresses import DOT, NAME, SPELLED_DOT, TOP_LEVEL, dotted
from approvals.policy.outgoing.text import Span, Text

# What stands before an @ is a user name, however much it looks like a host. It ends where another
# link would start, so that no stretch of text is read twice.
USER = r"(?:[^\s/\\?#:]|(?<!http)(?<!https):)*@"
# A host may have all the labels that DNS allows, since one that is cut short may end in ours.
URL = re.compile(
    rf"(?::[/\\]{{2}}|(?<=http):/?|(?<=https):/?)(?:{USER})?"
    rf"(?P<host>(?:[\w%-]{{1,63}}+(?:\.|\[\.\]|。(?=[a-z]))){{0,127}}"
    rf"(?:(?:{NAME}|%[\da-f]{{2}})++|\w++)|\[[\da-f:]{{2,45}}\])"
)
SCHEME = re.compile(r"[a-z]{2,10}$")
BARE = re.compile(
    rf"(?<!{NAME})(?<![.@\\])(?:{NAME}{{1,63}}+\.){{0,115}}"
    rf"(?:{NAME}{{1,63}}+{DOT}){{1,12}}(?P<top>[a-z]{{2,24}}+)(?!{NAME}|@)"
)
SPELLED = re.compile(SPELLED_DOT)
PATH = re.compile(r"(?::\d{1,5})?(?:[/?#][!#-&*-;=?-Z_a-z~]{0,300}[\w/=])?", re.ASCII)
# "The main point de vue" and "at this point app data is safe" name no host.
AFTER_A_WORD = {"com", "example", "net", "org", "io"}
PRODUCTS = {"asp.net", "vb.net", "socket.io"}


@dataclass(frozen=True)
class Link:
    place: Span
    host: str
    bare: bool
    """Only a name, with neither a scheme nor a path."""


def find_links(text: Text) -> Iterator[Link]:
    folded = text.folded
    inside: set[int] = set()
    for url in URL.finditer(folded):
        scheme = SCHEME.search(folded, max(url.start() - 10, 0), url.start())
        place = ((scheme or url).start(), _end_of_path(folded, url.end()))
        inside.update(range(*place))
        yield Link(place, _host(text, url.span("host")), bare=False)
    for name in BARE.finditer(folded):
        end = _end_of_path(folded, name.end())
        if name.start() not in inside and _is_host(text, name, has_path=end > name.end()):
            inside.update(range(name.start(), end))
            yield Link((name.start(), end), _host(text, name.span()), bare=end == name.end())


def _is_host(text: Text, name: re.Match[str], *, has_path: bool) -> bool:
    top = name["top"]
    if name[0].startswith("www."):
        return True
    if " " in name[0] and SPELLED.search(name[0]):
        return top in AFTER_A_WORD
    # "Thanks.De nada" lacks a space.
    if name[0] in PRODUCTS or (len(top) == 2 and text.cased[slice(*name.span("top"))].istitle()):
        return has_path
    return top in TOP_LEVEL or (has_path and len(top) == 2 and top not in {"js", "py", "md", "ts"})


def _end_of_path(folded: str, start: int) -> int:
    path = PATH.match(folded, start)
    return path.end() if path else start


def _host(text: Text, place: Span) -> str:
    return dotted(text, place).removeprefix("www.")
