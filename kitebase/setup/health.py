"""How each part stands, from its settings, its last test and what it has done since."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from django.conf import settings
from django.utils import timezone

from agent.models import OFFLINE
from kitebase.desk.mail import mailbox
from kitebase.notifications import digests
from kitebase.setup.models import Probe
from kitebase.setup.probes import BEAT

Part = Probe.Part

PURPOSES = {
    Part.MODEL: "The test asks Claude for one word.",
    Part.MAILBOX: "The test fetches new mail now.",
    Part.SENDING: "The test sends you a mail.",
    Part.NOTIFICATIONS: "The test posts to each of NOTIFY_URLS.",
    Part.RUNS: "They call the model and read uploads.",
    Part.EFFECTS: "They carry out what was approved, and fetch mail.",
    Part.SWEEP: "It expires cards and picks up work that was dropped.",
}


class State(StrEnum):
    WORKING = "working"
    FAILING = "failing"
    TESTING = "testing"
    UNTESTED = "not tested"
    UNSET = "not set up"


@dataclass(frozen=True)
class Health:
    part: Part
    state: State
    words: str
    at: datetime | None = None


def health() -> list[Health]:
    probes = Probe.objects.in_bulk(field_name="part")
    return [_of(part, probes.get(part) or Probe(part=part)) for part in Part]


def _of(part: Part, probe: Probe) -> Health:
    if advice := _unset(part):
        return Health(part, State.UNSET, advice)
    if probe.is_overdue:
        return Health(part, State.FAILING, f"The test got no answer. {_restart()}", probe.asked_at)
    if probe.is_open:
        return Health(part, State.TESTING, PURPOSES[part])
    if in_use := _in_use(part, probe):
        return in_use
    if probe.answered_at is None:
        return Health(part, State.UNTESTED, PURPOSES[part])
    state = State.WORKING if probe.passed else State.FAILING
    return Health(part, state, probe.answer or PURPOSES[part], probe.answered_at)


def _unset(part: Part) -> str:
    match part:
        case Part.MODEL if settings.AGENT_MODEL == OFFLINE:
            return "The offline stand-in answers. For Claude, set ANTHROPIC_API_KEY."
        case Part.MAILBOX if not settings.IMAP_ACCOUNT and settings.MAIL_TOKEN:
            return "There is no IMAP_URL, so mail comes in by the webhook only."
        case Part.MAILBOX if not settings.IMAP_ACCOUNT:
            return "No mail comes in. Set IMAP_URL, or KITEBASE_MAIL_TOKEN for the webhook."
        case Part.SENDING if settings.MAIL_FOLDER:
            return "Replies are saved to a folder. To send them, set EMAIL_URL."
        case Part.NOTIFICATIONS if not settings.NOTIFY_URLS:
            return "For Slack, Teams or the like, set NOTIFY_URLS."
    return ""


def _in_use(part: Part, probe: Probe) -> Health | None:
    """What everyday work shows, which is newer than any test."""
    if part is Part.MAILBOX and (box := mailbox.current()):
        if box.is_failing:
            return Health(part, State.FAILING, box.problem, box.failed_at)
        if box.succeeded_at:
            return Health(part, State.WORKING, f"{box} was read.", box.succeeded_at)
    if part is Part.NOTIFICATIONS:
        failing = digests.current().filter(user=None).exclude(problem="").first()
        if failing and not (
            probe.answered_at and probe.answered_at > failing.quiet_until - digests.QUIET
        ):
            return Health(part, State.FAILING, failing.problem)
    if part is Part.SWEEP and not (
        probe.answered_at and timezone.now() - probe.answered_at < 3 * BEAT
    ):
        return Health(part, State.FAILING, f"It is not running. {_restart()}", probe.answered_at)
    return None


def _restart() -> str:
    if settings.EMBEDDED:
        return "Look at the server's log, and restart it."
    return "See that kitebase worker is running, with the same REDIS_URL and DATABASE_URL."
