"""How each part stands, from its settings, its last test and what it has done since."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from django.conf import settings

from agent.models import OFFLINE
from kitebase import outages
from kitebase.desk.help import embedding, model
from kitebase.desk.mail import mailbox, smtp
from kitebase.desk.models import Article, Embedder, Embedding
from kitebase.notifications import digests
from kitebase.outages import Outage
from kitebase.setup import probes
from kitebase.setup.models import Probe

Part = Probe.Part

PURPOSES = {
    Part.MODEL: "The test asks Claude for one word.",
    Part.MAILBOX: "The test fetches new mail now.",
    Part.SENDING: "The test sends you a mail.",
    Part.NOTIFICATIONS: "The test posts to each of NOTIFY_URLS.",
    Part.RUNS: "They call the model and read uploads.",
    Part.EFFECTS: "They carry out what was approved.",
    Part.SWEEP: "It expires cards and picks up work that was dropped.",
}


class State(StrEnum):
    WORKING = "working"
    FAILING = "failing"
    TESTING = "testing"
    INDEXING = "indexing"
    UNTESTED = "not tested"
    UNSET = "not set up"


Standing = tuple[State, str, datetime | None]


@dataclass(frozen=True)
class Health:
    part: str
    label: str
    state: State
    words: str
    at: datetime | None = None

    @property
    def has_a_test(self) -> bool:
        return self.part in Part.values


def health() -> list[Health]:
    failing = {outage.service.name: outage for outage in outages.current()}
    tests = Probe.objects.in_bulk(field_name="part")
    parts = [
        Health(part, part.label, *_of(part, tests.get(part) or Probe(part=part), failing.get(part)))
        for part in Part
    ]
    for service, when_well in ((outages.DATABASE, "It answers."), (outages.DISK, "It has room.")):
        outage = failing.get(service.name)
        stands = _failing(outage) if outage else (State.WORKING, when_well, None)
        parts.append(Health(service.name, service.name.title(), *stands))
    return [*parts, Health("search", "Search by meaning", *_of_search())]


def _of(part: Part, probe: Probe, outage: Outage | None) -> Standing:
    if advice := _unset(part):
        return State.UNSET, advice, None
    if probe.is_overdue:
        return State.FAILING, f"The test got no answer. {_restart()}", probe.asked_at
    if probe.is_open:
        return State.TESTING, PURPOSES[part], None
    if in_use := _failing(outage) if outage else _in_use(part, probe):
        return in_use
    if probe.answered_at is None:
        return State.UNTESTED, PURPOSES[part], None
    state = State.WORKING if probe.passed else State.FAILING
    return state, probe.answer or PURPOSES[part], probe.answered_at


def _of_search() -> Standing:
    meanwhile = "Help articles are found by keywords alone."
    if reason := model.why_not_wanted():
        return State.UNSET, f"{meanwhile} {reason}", None
    if failed := Embedder.objects.exclude(problem="").first():
        return State.FAILING, f"{meanwhile} {failed.problem}", None
    if not model.digest() and Embedding.objects.exists():
        advice = "This server lacks the model. If that lasts, set KITEBASE_SEARCH_MODEL for it."
        return State.FAILING, f"{meanwhile} {advice}", None
    if not model.digest():
        return State.INDEXING, f"{meanwhile} A worker is fetching the model.", None
    total, left = Article.objects.count(), embedding.waiting().count()
    if left:
        done = f"{total - left:,} of {total:,} articles are done."
        return State.INDEXING, f"{done} The rest are found by keywords until then.", None
    return State.WORKING, "Every help article is found by its meaning and its keywords.", None


def _failing(outage: Outage) -> Standing:
    return State.FAILING, outage.words, outage.since


def _unset(part: Part) -> str:
    match part:
        case Part.MODEL if settings.AGENT_MODEL == OFFLINE:
            return "The offline stand-in answers. For Claude, set ANTHROPIC_API_KEY."
        case Part.MAILBOX if not mailbox.in_use():
            if settings.MAIL_TOKEN:
                return "With no connected mailbox or IMAP_URL, mail comes in by the webhook only."
            return "No mail comes in. Connect a mailbox, or set IMAP_URL or KITEBASE_MAIL_TOKEN."
        case Part.SENDING if not smtp.is_set_up():
            return "Replies are saved to a folder. Connect a mailbox, or set EMAIL_URL."
        case Part.NOTIFICATIONS if not settings.NOTIFY_URLS:
            return "For Slack, Teams or the like, set NOTIFY_URLS."
    return ""


def _in_use(part: Part, probe: Probe) -> Standing | None:
    """What everyday work shows, which is newer than any test."""
    if part is Part.MAILBOX and (box := mailbox.current()) and box.succeeded_at:
        return State.WORKING, f"{box} was read.", box.succeeded_at
    if part is Part.NOTIFICATIONS:
        failing = digests.current().filter(user=None).exclude(problem="").first()
        if failing and not (
            probe.answered_at and probe.answered_at > failing.quiet_until - digests.QUIET
        ):
            return State.FAILING, failing.problem, None
    if part is Part.SWEEP and not probes.is_sweeping():
        return State.FAILING, f"It is not running. {_restart()}", probe.answered_at
    return None


def _restart() -> str:
    if settings.EMBEDDED:
        return "Look at the server's log, and restart it."
    return "See that kitebase worker is running, with the same REDIS_URL and DATABASE_URL."
