"""The check on text that is about to leave the company."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from approvals.policy.outgoing import copies, details, sensitive, themes
from approvals.policy.outgoing.allowed import Allowed
from approvals.policy.outgoing.audience import Audience
from approvals.policy.outgoing.draft import Draft, Hit
from approvals.policy.outgoing.invisible import invisible
from approvals.policy.outgoing.masks import mask
from approvals.policy.outgoing.promises import promises
from approvals.policy.terms import Finding, Severity

# For each kind and severity, so that many flags never crowd out a block.
MAX_FINDINGS = 10
MAX_QUOTE = 120


def check_outgoing(text: str, audience: Audience) -> tuple[Finding, ...]:
    draft, allowed = Draft(text, audience), Allowed(audience)
    masks = list(sensitive.placeholders(draft))
    withheld = [
        *sensitive.secrets(draft, allowed),
        *sensitive.addresses(draft, allowed),
        *sensitive.numbers(draft, allowed),
    ]
    contacts = list(_distinct([*masks, *withheld, *sensitive.links(draft, allowed)]))
    wording = [*copies.copies(draft), *copies.edits(draft)]
    copied = list(_distinct(hit for hit in wording if hit.severity is Severity.BLOCK))
    hints = [
        *details.figures(draft),
        *details.names(draft),
        *(hit for hit in wording if hit.severity is Severity.FLAG),
        *themes.echoes(draft),
        *themes.themes(draft),
        *themes.confidences(draft),
    ]
    hits = [
        *contacts,
        *copied,
        *_distinct(hints, apart_from=[*contacts, *copied]),
        *_distinct(promises(draft)),
    ]
    hidden = {at for hit in withheld for at in range(*draft.span(hit.place))}
    findings = [_finding(draft, hit, hidden) for hit in _capped(hits)]
    findings += islice(invisible(text), MAX_FINDINGS)
    return tuple(sorted(findings, key=lambda finding: finding.span or (0, 0)))


def _distinct(hits: Iterable[Hit], apart_from: Iterable[Hit] = ()) -> Iterator[Hit]:
    """Of the hits on one place, the first."""
    taken = {at for hit in apart_from for at in range(*hit.place)}
    for hit in hits:
        if taken.isdisjoint(range(*hit.place)):
            taken.update(range(*hit.place))
            yield hit


def _capped(hits: Iterable[Hit]) -> Iterator[Hit]:
    seen: Counter[tuple[str, Severity]] = Counter()
    for hit in hits:
        seen[hit.kind, hit.severity] += 1
        if seen[hit.kind, hit.severity] <= MAX_FINDINGS:
            yield hit


def _finding(draft: Draft, hit: Hit, hidden: set[int]) -> Finding:
    start, end = span = draft.span(hit.place)
    message = f"{hit.message}."
    if hit.quoted:
        shown = range(start, min(end, start + MAX_QUOTE))
        quote = "".join(
            "…" if is_hidden else "".join(draft.original[at] for at in run)
            for is_hidden, run in groupby(shown, key=hidden.__contains__)
        )
        quote = mask(" ".join(quote.split())) + "…" * (shown.stop < end)
        message = f"{hit.message}: “{quote}”."
    if hit.origin is None:
        return Finding(hit.kind, hit.severity, message, span)
    note, place = hit.origin
    return Finding(hit.kind, hit.severity, message, span, note.name, note.excerpt(place))
