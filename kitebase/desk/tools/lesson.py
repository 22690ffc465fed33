"""The tool that proposes one change to the playbook or the help articles."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Literal, Self

from django import forms
from django.utils import timezone
from django.utils.functional import cached_property
from pydantic import AfterValidator, Field, model_validator

from approvals.gate.locks import lock_rows
from approvals.gate.sweep import look_again
from approvals.models import Proposal, User
from approvals.models.cards import Card
from approvals.plumbing import pushes
from approvals.plumbing.errors import Invalid
from approvals.plumbing.text import clean
from approvals.policy.terms import Finding, Risk
from approvals.tools import Arguments, Outcome, OutOfScope, register
from approvals.tools.base import Overtaken
from kitebase.desk import articles
from kitebase.desk.models import MAX_ARTICLE, Article, PlaybookVersion
from kitebase.desk.scopes import sources_of
from kitebase.desk.teaching import changes, lessons, playbook
from kitebase.desk.teaching.changes import Change
from kitebase.desk.teaching.origin import Origin
from kitebase.desk.teaching.outline import STAFF_ONLY, sections, split
from kitebase.desk.tools.material import LessonTool

MAX_CHANGE = 2_000
MAX_NEW_ARTICLE = 8_000
FOR_WHOM = "Who may be told"
CHANGED = "The passage that it changes has been changed meanwhile."

Words = Annotated[str, AfterValidator(clean)]
Heading = Annotated[str, AfterValidator(lambda text: " ".join(text.split()).lstrip("# "))]


class LessonArguments(Arguments):
    to: Literal["playbook", "article", "new_article"]
    article_id: int | None = Field(None, gt=0, lt=2**63, description="With article.")
    heading: Heading = Field(
        "",
        max_length=200,
        description="The heading to add under, made if there is none. For new_article, its title.",
    )
    old: Words = Field(
        "", max_length=MAX_CHANGE, description="The exact words to replace. Leave it out to add."
    )
    new: Words = Field(min_length=1, max_length=MAX_NEW_ARTICLE, description="In Markdown.")
    public: bool = Field(True, description="With new_article: customers may be told what it says.")

    @model_validator(mode="after")
    def _is_one_small_change(self) -> Self:
        if (self.to == "article") != (self.article_id is not None):
            raise ValueError("Give article_id with article, and with nothing else")
        if self.to == "new_article" and (self.old or not self.heading):
            raise ValueError("A new article has a heading, which is its title, and nothing old")
        if self.to != "new_article" and len(self.new) > MAX_CHANGE:
            raise ValueError(f"A change is {MAX_CHANGE:,} characters at most")
        return self


@register
class ProposeLesson(LessonTool[LessonArguments]):
    name = "propose_lesson"
    description = (
        "Propose one small change to the playbook or a help article, or a new article. A manager "
        "decides. It is blocked if it holds a customer's name, company or address, the number of "
        "an order or a ticket, a sentence of a customer's or of a note, or a link that the team "
        "didn't give, or if it would make staff-only text public."
    )
    risk = Risk.WRITE
    arguments = LessonArguments
    always_asks = True
    labels = {**LessonTool.labels, "approve": "Teach it"}
    common_reasons = ("It was a one-off", "It is written down already", "The facts are wrong")

    @cached_property
    def playbook(self) -> PlaybookVersion:
        """Lessons take turns under its lock, whatever they change."""
        return playbook.locked()

    @cached_property
    def article(self) -> Article | None:
        if self.args.to == "new_article":
            return Article(title=self.args.heading, public=self.args.public)
        if self.args.to == "playbook":
            return None
        lock_rows(Article.objects.filter(pk=self.args.article_id or 0))
        return self.article_to_read(self.args.article_id)

    @property
    def document(self) -> str:
        return self.article.body if self.article else self.playbook.text

    @cached_property
    def change(self) -> Change:
        args, document = self.args, self.document
        if args.old:
            seen = split(document)[0] if self.hides_notes and not self.article else document
            return changes.replacing(document, args.old, args.new, within=len(seen))
        if self.article is None:
            return changes.adding_to_the_playbook(document, args.heading, args.new)
        heading = args.heading if self.article.pk else ""
        return changes.adding(document, heading, args.new, else_at=len(document))

    @property
    def is_public(self) -> bool:
        if self.article:
            return self.article.public
        return self.change.at < len(split(self.change.document)[0])

    def check_scope(self) -> None:
        if self.lesson.learned_at:
            raise OutOfScope("This run's one lesson has been learned.")
        if self.lesson.correction_id is None and self.args.to != "new_article":
            raise OutOfScope("This run may propose only a new article.")
        _ = self.playbook  # Takes the lock.
        # What once fitted and no longer does is stale. The agent may then write it again.
        has_waited = self.proposal.pk and self.args.model_dump() == self.proposal.arguments
        try:
            self._refuse_what_does_not_fit()
        except (Invalid, OutOfScope) as fault:
            raise (Overtaken if has_waited else OutOfScope)(str(fault)) from None
        if has_waited and _rests_on(self.card()) != _rests_on(self.proposal.card):
            raise Overtaken(CHANGED)

    def check(self) -> Sequence[Finding]:
        tellable, private = playbook.parts_for_the_check(self._read("playbook"))
        read = list(Article.objects.filter(pk__in=[*self._read("article"), self.args.article_id]))
        private |= {
            f"the staff-only article “{each}”": each.body for each in read if not each.public
        }
        known = [*tellable, *(each.text for each in read if each.public)]
        if not self.is_public:
            known, private = [*known, *private.values()], {}
        origin, offset = Origin.of(lessons.tickets_behind(self.lesson)), self.change.offset

        def found_in(text: str) -> list[Finding]:
            return origin.findings(text, self.policy, known=known, private=private)

        is_new = self.args.heading not in (each.heading for each in sections(self.document))
        heading = found_in(self.args.heading) if is_new and not self.args.old else []
        in_the_heading = [replace(each, span=None) for each in heading]
        return in_the_heading + [_shifted(each, offset) for each in found_in(self.args.new)]

    def card(self) -> Card:
        change, article = self.change, self.article
        if article is None:
            under = "" if change.heading == STAFF_ONLY else change.heading
            title, lines = "Change the playbook", {"Under": under}
        elif article.pk:
            title, lines = "Change an article", {"Article": article.title, "Under": change.heading}
        else:
            title, lines = "Add an article", {"Title": article.title}
        lines[FOR_WHOM] = "Customers" if self.is_public else STAFF_ONLY
        return Card(
            title,
            lines={label: value for label, value in lines.items() if value},
            text=change.after,
            replaces=change.before,
            consequence="It is drawn from customers' mail, and every later run may read it.",
        )

    def editor(self) -> Mapping[str, forms.Field]:
        words = {"new": forms.CharField(label="The new words", widget=forms.Textarea)}
        if self.args.to == "new_article":
            public = forms.BooleanField(label="Customers may be told", required=False)
            return {"heading": forms.CharField(label="Title"), **words, "public": public}
        if self.args.old:
            return words
        moves = (
            f"Under (“{STAFF_ONLY}” keeps it private)" if self.args.to == "playbook" else "Under"
        )
        return words | {"heading": forms.CharField(label=moves, required=False)}

    def act(self) -> Outcome:
        lesson, by = self.lesson, self._approver()
        if self.article:
            self.article.body, lesson.article = self.change.document, self.article
            articles.save(self.article, by=by)
            look_again(Proposal.objects.filter(tool=self.name))
        else:
            reason = f"{lesson}, which {self.mandate.requester} asked for."
            lesson.version = playbook.apply(self.change.document, by=by, reason=reason)
        lesson.learned_at = timezone.now()
        lesson.save()
        pushes.refresh_pages(playbook.TOPIC)
        return Outcome({"learned": True}, private=False)

    def _refuse_what_does_not_fit(self) -> None:
        document, changed = self.document, self.change.document
        if changed.strip() == document.strip() or (not self.args.old and self._says_so_already()):
            raise Invalid("It says that already.")
        if len(changed) >= (MAX_ARTICLE if self.article else playbook.MAX_PLAYBOOK):
            raise Invalid("There is no room for it. Replace a passage instead.")
        if self.article and not self.article.pk:
            if Article.objects.filter(title__iexact=self.article.title).exists():
                raise Invalid("An article has that title already.")
        elif not self.article and not self._keeps_the_divider():
            raise Invalid(f"A lesson can't move or change the heading “{STAFF_ONLY}”.")

    def _says_so_already(self) -> bool:
        document = split(self.document)[0] if self.hides_notes else self.document
        return " ".join(self.args.new.split()) in " ".join(document.split())

    def _keeps_the_divider(self) -> bool:
        """A change is to one part, and leaves the other as it was."""
        other = 1 if self.is_public else 0
        was, will_be = split(self.document), split(self.change.document)
        is_kept = not was[1] or was[1].partition("\n")[0] == will_be[1].partition("\n")[0]
        return is_kept and was[other].strip() == will_be[other].strip()

    def _read(self, kind: str) -> list[int]:
        """By this run, or by the one whose draft it has seen."""
        correction = self.lesson.correction
        mandates = [self.mandate, *([correction.mandate] if correction else [])]
        return [pk for each in mandates for pk in sources_of(each, kind)]

    def _approver(self) -> User:
        return self.proposal.approvals().select_related("by").latest("pk").by


def _rests_on(card: Card) -> tuple[str | None, str]:
    return card.replaces, card.lines[FOR_WHOM]


def _shifted(finding: Finding, by: int) -> Finding:
    """From its place in the new words to its place in the card's paragraph."""
    return replace(finding, span=finding.span and (finding.span[0] + by, finding.span[1] + by))
