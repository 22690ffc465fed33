"""Changes help articles, and ties a draft to those it read, so that a change reaches its card."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence

from django.db import transaction
from django.utils.text import Truncator

from approvals import audit
from approvals.audit import AuditAction
from approvals.gate.sweep import look_again
from approvals.models import Mandate, Proposal, User
from approvals.policy.sourcing.reading import Citation
from approvals.policy.terms import Finding, Severity
from kitebase.desk.models import Article, Rehearsal
from kitebase.desk.scopes import sources_of

DELETED = "deleted"


def versions(articles: Iterable[Article]) -> dict[str, str]:
    return {_name(article.pk): _version(article) for article in articles}


def read_by(mandate: Mandate) -> list[Article]:
    """As they stand now, or as its rehearsal's draft has one."""
    read = sources_of(mandate, "article")
    articles = Article.objects.in_bulk(read)
    if (draft := Rehearsal.article_for(mandate)) and draft.pk in read:
        articles[draft.pk] = draft
    return list(articles.values())


def basis(draft: Proposal) -> dict[str, str]:
    """The articles that stood as the run had read them when it wrote the draft.

    One that had changed by then is a flag instead. A search may never find it again, and then
    every new draft would be stale.
    """
    now = _as_they_stand(draft.mandate)
    if draft.pk:
        return {name: version for name, version in now.items() if name in draft.basis}
    return dict(sorted(now.items() & draft.mandate.seen.items()))


def flags(mandate: Mandate, citations: Sequence[Citation] = ()) -> Iterator[Finding]:
    """On each sentence that quotes an article that has changed, or else on the whole draft."""
    for name, version in _as_they_stand(mandate).items():
        if mandate.seen.get(name, version) != version:
            spans = [each.span for each in _quoting(name, citations)]
            words = f"{name} has changed since the agent {'quoted' if spans else 'read'} it."
            yield from (Finding("article", Severity.FLAG, words, at) for at in spans or [None])


def quoted_in(draft: Proposal, fact: str) -> str:
    """If the fact is an article that the draft quotes, a sentence that says where."""
    card = draft.card
    sentences = [card.text[slice(*c.span)] for c in _quoting(fact, card.citations) if c.span]
    return f" The draft quoted it for “{Truncator(sentences[0]).chars(120)}”" if sentences else ""


@transaction.atomic
def save(article: Article, *, by: User | None) -> None:
    """Every change by a person, or by a lesson that one approved, comes through here."""
    article.save()
    audit.record(AuditAction.ARTICLE_SAVED, None, by=by, detail=str(article.pk))
    article_changed(article.pk)


@transaction.atomic
def delete(article: Article, *, by: User) -> None:
    audit.record(AuditAction.ARTICLE_DELETED, None, by=by, detail=str(article.pk))
    article_changed(article.pk)
    article.delete()


def article_changed(pk: int) -> None:
    look_again(Proposal.objects.filter(basis__contains=json.dumps(_name(pk))))


def _as_they_stand(mandate: Mandate) -> dict[str, str]:
    read = sources_of(mandate, "article")
    return dict.fromkeys(map(_name, read), DELETED) | versions(read_by(mandate))


def _quoting(name: str, citations: Sequence[Citation]) -> list[Citation]:
    return [c for c in citations if any(p.id and _name(p.id) == name for p in c.passages)]


def _name(pk: int) -> str:
    return f"Help article {pk}"


def _version(article: Article) -> str:
    digest = hashlib.sha256(f"{article.public}\n{article.text}".encode()).hexdigest()
    return f"“{article.title}” (version {digest:.8})"
