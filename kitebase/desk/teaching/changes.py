"""Works out one small change to a document: a passage replaced, or words added under a heading."""

import re
from dataclasses import dataclass

from approvals.plumbing.errors import Invalid
from kitebase.desk.teaching.outline import STAFF_ONLY, paragraph_around, sections, split


@dataclass(frozen=True)
class Change:
    document: str
    """As it will stand."""

    at: int
    """Where the new words begin in it."""

    before: str
    after: str
    """The paragraph that they stand in, as it is and as it will be."""

    offset: int
    """Where they begin in `after`."""

    @property
    def heading(self) -> str:
        above = [each.heading for each in sections(self.document) if each.start <= self.at]
        return above[-1] if above else ""


def replacing(document: str, old: str, new: str, *, within: int) -> Change:
    """`old` is looked for in the first `within` characters, however its lines are broken."""
    pattern = r"\s+".join(map(re.escape, old.split()))
    found = list(re.finditer(pattern, document[:within]))
    if len(found) != 1:
        how = "more than once. Quote more of it" if found else "nowhere. Read the text again"
        raise Invalid(f"The passage to replace stands there {how}.")
    start, end = found[0].span()
    first, last = paragraph_around(document, start, end)
    after = document[first:start] + new + document[end:last]
    changed = document[:first] + after + document[last:]
    return Change(changed, start, document[first:last], after, start - first)


def adding(document: str, heading: str, new: str, *, else_at: int) -> Change:
    """It ends that heading's section. If there is none, one is begun at `else_at`."""
    named = [each for each in sections(document) if each.heading.casefold() == heading.casefold()]
    at = named[-1].end if named else else_at
    head, tail = document[:at].rstrip(), document[at:]
    if heading and not named:
        head += f"\n\n{_marks(document)} {heading}"
    is_an_item = new.startswith("- ") and head.rpartition("\n")[2].startswith("- ")
    head = (head + ("\n" if is_an_item else "\n\n")).lstrip("\n")
    return Change(f"{head}{new}\n\n{tail}".rstrip(), len(head), "", new, 0)


def adding_to_the_playbook(playbook: str, heading: str, new: str) -> Change:
    """A new section is public, and so goes above the part that is for staff only."""
    public, private = split(playbook)
    if not split(f"# {heading}")[1]:
        return adding(playbook, heading, new, else_at=len(public))
    first = next(iter(sections(private)), None)
    if first and not first.start:
        return adding(playbook, first.heading, new, else_at=len(playbook))
    return adding(playbook, "" if private else STAFF_ONLY, new, else_at=len(playbook))


def _marks(document: str) -> str:
    """Those of its commonest kind of heading."""
    marks: list[str] = re.findall(r"^#+(?= )", document, re.MULTILINE)
    return max(reversed(marks), key=marks.count, default="##")
