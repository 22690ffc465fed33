"""What is still to do between an empty desk and its first approved reply."""

from dataclasses import dataclass

from django.conf import settings
from django.urls import reverse

from approvals.models import Proposal, User
from approvals.models.proposals import Status
from kitebase.desk.mail.addresses import own_address
from kitebase.desk.models import Article, Mail, Message, Take
from kitebase.desk.teaching import playbook


@dataclass(frozen=True)
class Step:
    done: bool
    title: str
    how: str
    path: str = ""


def steps(admin: User) -> list[Step]:
    people = User.objects.filter(is_active=True)
    sent = Proposal.objects.filter(tool="reply_to_customer", status=Status.DONE)
    return [
        Step(
            bool(settings.PUBLIC_URL),
            "Give the desk an address",
            "Set KITEBASE_URL. Invitations and notifications link to it.",
        ),
        Step(
            not own_address().endswith(".example"),
            "Say whom replies come from",
            "Set KITEBASE_FROM_EMAIL to your support address.",
        ),
        Step(
            bool(admin.email),
            "Give your account an e-mail address",
            "Test mails, notifications and password resets go there.",
            reverse("teammate", args=[admin.pk]),
        ),
        Step(
            people.count() > 1,
            "Invite your team",
            "Do this before importing, so that tickets keep their assignees.",
            reverse("team"),
        ),
        Step(
            Message.objects.filter(kind=Message.Kind.REPLY).exists(),
            "Import your past tickets",
            "The agent can then be tried on them. A desk with no past can skip this.",
            reverse("uploads"),
        ),
        Step(
            Article.objects.exists(),
            "Import your help articles",
            "The agent drafts its replies from them.",
            reverse("uploads"),
        ),
        Step(
            bool(playbook.current().number),
            "Tell the agent who you are",
            "Give your company's name and voice below. They begin its playbook.",
        ),
        Step(
            Take.objects.exclude(rating=None).exists(),
            "Rehearse, and rate the drafts",
            "See what the agent would have sent on past tickets, before any customer does.",
            reverse("rehearsals"),
        ),
        Step(
            Mail.objects.exclude(road=Mail.Road.IMPORT).exists(),
            "Connect your mailbox",
            "The Mail page says how. Then write to your support address.",
            reverse("mail"),
        ),
        Step(
            sent.filter(mandate__by_hand=False).exists(),
            "Approve a first reply",
            "New mail brings a draft, or you can ask the agent on any ticket.",
            reverse("review"),
        ),
    ]
