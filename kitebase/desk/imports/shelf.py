"""Keeps the help articles in step with their files, and a person's corrections with them."""

import hashlib
import re
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from django.contrib.admin.models import CHANGE, LogEntry
from django.db.models import Q, QuerySet

from approvals.audit import AuditAction
from approvals.models import AuditEvent
from approvals.plumbing.text import accept
from kitebase.desk.articles import article_changed
from kitebase.desk.imports.ledger import Ledger, article_state
from kitebase.desk.imports.models import Entry
from kitebase.desk.imports.readers.pages import Page
from kitebase.desk.imports.report import Change, Report
from kitebase.desk.models import MAX_ARTICLE, Article

UPLOAD = "upload:"
# A page with no heading is titled by its file, and every folder has these.
NO_TITLE = ("Index", "Readme")
STAYS_CORRECTED = (
    "Its article was corrected here, and stays so. To take the file's text, delete it."
)
REPLACES = "It has changed, and replaces the corrections that were made to its article here."
MARKS = re.compile(r"[\s#|\\]+")
NAMESAKE = "Another article came from a file of this name. Both are kept."


@dataclass(frozen=True)
class Shelf:
    report: Report
    ledger: Ledger
    staff_only: bool
    taken: set[int] = field(default_factory=set)
    """The articles that this import's files have been taken for."""

    def put(self, page: Page, origin: str, place: str) -> None:
        new = Article(
            imported_as=accept(origin, name="file's path", limit=500),
            title=accept(page.title, name="title", limit=300),
            body=accept(page.body, name="text", limit=MAX_ARTICLE, required=False),
            public=page.public and not self.staff_only,
            url=page.url,
        )
        with self.ledger.transaction():
            old = self._uploaded(new, place) if origin.startswith(UPLOAD) else _imported_before(new)
            if not new.body and not old:
                self.report.warn(place, "It has no text, so it was passed over.")
                return
            if not page.understood:
                self.report.warn(place, "Its front matter can't be read, so it is staff-only.")
            if new.public and (not old.public if old else _staff_only_elsewhere(new)):
                remark = "It stays staff-only. To publish it, tick “Public” in its editor."
                self.report.warn(place, remark)
                new.public = False
            self.report.count(self._update(old, new, place) if old else self._add(new))
        readers = "public" if new.public else "staff only"
        self.report.show(
            {"Title": new.title, "Text": new.body, "Readers": readers, "Address": new.url}
        )

    def _add(self, new: Article) -> Change:
        new.save()
        self.ledger.write([Entry(article=new, key=_digest(new), after=article_state(new))])
        if not self.ledger.dry_run:
            self.taken.add(new.pk)
        return Change.ADDED

    def _update(self, old: Article, new: Article, place: str) -> Change:
        self.taken.add(old.pk)
        in_file, last_read = _digest(new), _last_read(old)
        is_corrected = _digest(old) not in (last_read, in_file)
        if is_corrected and last_read in (in_file, ""):
            self.report.warn(place, STAYS_CORRECTED)
            new.title, new.body = old.title, old.body
        elif is_corrected:
            self.report.warn(place, REPLACES)
        new.pk, new.url = old.pk, new.url or old.url
        before, after = article_state(old), article_state(new)
        is_same = (before, old.imported_as) == (after, new.imported_as)
        if not is_same or last_read not in (in_file, ""):
            self.ledger.write([Entry(article=old, key=in_file, before=before, after=after)])
        if is_same:
            return Change.UNCHANGED
        new.save()
        article_changed(new.pk)
        return Change.UPDATED

    def _uploaded(self, new: Article, place: str) -> Article | None:
        """An upload has no folder, so its name isn't enough: its title or its text must agree."""
        name = new.imported_as
        named = _imported().filter(Q(imported_as=name) | Q(imported_as__startswith=f"{name}/"))
        namesakes = list(named.order_by("pk"))
        free = [each for each in namesakes if each.pk not in self.taken]
        found = [
            *(each for each in namesakes if _digest(new) in (_digest(each), _last_read(each))),
            *(each for each in free if _holds(new, each)),
            *(each for each in free if each.title == new.title and new.title not in NO_TITLE),
        ]
        if found:
            new.imported_as = found[0].imported_as
            return found[0]
        if namesakes:
            self.report.warn(place, NAMESAKE)
            new.imported_as = f"{name}/{namesakes[-1].pk}"
        return None


def _imported() -> QuerySet[Article]:
    return Article.objects.exclude(imported_as="").select_for_update()


def _imported_before(new: Article) -> Article | None:
    """The article from this file, or from the same text in a file that has since been moved."""
    read = Entry.objects.filter(key=_digest(new)).values("article")
    namesakes = _imported().filter(title=new.title)
    twins = chain(_imported().filter(pk__in=read), (old for old in namesakes if _holds(new, old)))
    return _imported().filter(imported_as=new.imported_as).first() or next(
        (twin for twin in twins if _has_moved(Path(twin.imported_as))), None
    )


def _holds(new: Article, old: Article) -> bool:
    """All of its text. An earlier release read the same file without its marks and some tables."""
    new_lines, old_lines = (
        {MARKS.sub("", line) for line in a.body.split("\n")} for a in (new, old)
    )
    return old_lines <= new_lines


def _has_moved(origin: Path) -> bool:
    """An article from a helpdesk or an upload never had a path."""
    return origin.is_absolute() and not origin.exists()


def _staff_only_elsewhere(new: Article) -> bool:
    """A file that was copied, or moved and edited, makes a new article but is no less private."""
    alike = Q(title=new.title) | Q(imported_as=new.imported_as.rpartition("/")[0])
    namesakes = Article.objects.exclude(imported_as="").filter(alike, public=False)
    return any(_holds(new, each) or not Path(each.imported_as).exists() for each in namesakes)


def _last_read(article: Article) -> str:
    """The digest of its file's text. Empty if it was corrected before imports wrote that down."""
    if entry := Entry.objects.filter(article=article).only("key").last():
        return entry.key
    edits = LogEntry.objects.filter(
        Q(change_message__contains='"Body"') | Q(change_message__contains='"Title"'),
        content_type__model="article",
        object_id=str(article.pk),
        action_flag=CHANGE,
    )
    saves = AuditEvent.objects.filter(action=AuditAction.ARTICLE_SAVED, detail=str(article.pk))
    return "" if edits.exists() or saves.exists() else _digest(article)


def _digest(article: Article) -> str:
    return hashlib.sha256(f"{article.title}\n{article.body}".encode()).hexdigest()
