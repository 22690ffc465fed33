"""The test of each part. Each gives what it saw, or fails with what to put right."""

from collections.abc import Callable

from django.conf import settings
from django.urls import reverse

from agent.models import OFFLINE
from approvals.gate import outages
from kitebase.desk.mail import mailbox
from kitebase.notifications import team_mail
from kitebase.notifications.channels import channels
from kitebase.setup import claude_check
from kitebase.setup.models import Probe
from kitebase.setup.probes import Failed

TITLE = "Kitebase: a test"


def _model(probe: Probe) -> str:
    if settings.AGENT_MODEL == OFFLINE:
        raise Failed("The worker uses the offline stand-in. Set ANTHROPIC_API_KEY for it too.")
    return claude_check.ask_for_a_word()


def _mailbox(probe: Probe) -> str:
    if (account := mailbox.in_use()) is None:
        raise Failed("The worker has no IMAP_URL.")
    mailbox.poll_now(account)
    if outage := outages.failing(mailbox.MAILBOX).first():
        raise Failed(outage.words)
    return f"{account.name} is being read."


def _sending(probe: Probe) -> str:
    try:
        team_mail.send(probe.address, TITLE, _text())
    except team_mail.NotSent as error:
        raise Failed(str(error)) from error
    return f"The mail server took a mail for {probe.address}. See that it arrives."


def _notifications(probe: Probe) -> str:
    problems = [] if channels() else ["The worker has no NOTIFY_URLS."]
    for channel in channels().values():
        try:
            channel.send(TITLE, _text())
        except team_mail.NotSent as error:
            problems.append(str(error))
    if problems:
        raise Failed(" ".join(problems))
    return "Each of NOTIFY_URLS took a message."


def _worker(probe: Probe) -> str:
    return "A worker answered."


def _text() -> str:
    return f"An admin asked for this on the set-up page.\n{team_mail.link_to(reverse('setup'))}"


TRIALS: dict[Probe.Part, Callable[[Probe], str]] = {
    Probe.Part.MODEL: _model,
    Probe.Part.MAILBOX: _mailbox,
    Probe.Part.SENDING: _sending,
    Probe.Part.NOTIFICATIONS: _notifications,
    Probe.Part.RUNS: _worker,
    Probe.Part.EFFECTS: _worker,
}
