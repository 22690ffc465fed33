"""The webhook, to which a provider posts each mail as it is."""

from django.conf import settings
from django.http import HttpRequest
from ninja import Router, Status
from ninja.errors import HttpError
from pydantic import BaseModel

from approvals.plumbing.errors import Invalid
from kitebase.desk.mail import inbound, webhook
from kitebase.desk.models import Mail

WRAPPED = ("application/json", "multipart/form-data")

router = Router(
    auth=lambda request: webhook.is_authorised(request.headers.get("Authorization", ""))
)


class MailOut(BaseModel):
    id: int
    state: str
    ticket: str | None
    problem: str

    @classmethod
    def of(cls, mail: Mail) -> "MailOut":
        ticket = mail.message.ticket.key if mail.message else None
        return cls(id=mail.pk, state=mail.state, ticket=ticket, problem=mail.problem)


@router.post("mail", response={200: MailOut, 201: MailOut})
def take_mail(request: HttpRequest) -> Status[MailOut]:
    """A mail that is set aside is a success too: it is saved, so the provider need not retry."""
    if request.content_type in WRAPPED:
        raise HttpError(415, "Post the mail itself as the body, as message/rfc822.")
    # Not `body`, which is held to the far smaller limit of other requests.
    raw = request.read(settings.MAX_MAIL_SIZE + 1)
    if len(raw) > settings.MAX_MAIL_SIZE:
        raise HttpError(413, "The mail is too large. Nothing was saved.")
    if not raw.strip():
        raise Invalid("The body is empty. Post the mail itself, as message/rfc822.")
    mail, is_new = inbound.receive(raw, Mail.Road.WEBHOOK)
    return Status(201 if is_new else 200, MailOut.of(mail))
