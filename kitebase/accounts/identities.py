"""Which account a person at the issuer has. Nothing else that the issuer says of them counts."""

from dataclasses import dataclass

from django.db import IntegrityError, transaction
from django.http import HttpRequest
from django.utils import timezone

from approvals import audit
from approvals.audit import AuditAction
from approvals.models import User
from approvals.plumbing.errors import Conflict, NoAuthority
from approvals.plumbing.text import clean
from kitebase import oauth
from kitebase.accounts import passwords, sso
from kitebase.accounts.ending import end_sessions
from kitebase.models import Identity, Issuer

LINK_IS_OVER = "That link has been used, or is too old. Ask an admin for a new one."


@dataclass(frozen=True)
class Visitor:
    """Someone whom the issuer has just vouched for."""

    issuer: Issuer
    subject: str
    label: str


def visitor_of(request: HttpRequest, issuer: Issuer) -> Visitor:
    """Authlib checks the ID token's signature, issuer, audience, nonce and times."""
    client = sso.client_for(issuer)
    with oauth.calling(issuer.name, client.client_secret):
        answer = client.authorize_access_token(request)
        # With no ID token, it would pass on a "userinfo" that no one has checked.
        claims = answer["userinfo"] if "id_token" in answer else {}
    subject = claims.get("sub")
    if not (isinstance(subject, str) and 0 < len(subject) < 256 and subject.isprintable()):
        raise oauth.Refused(f"{issuer} did not say who you are.")
    label = claims.get("email") or claims.get("preferred_username") or subject
    return Visitor(issuer, subject, clean(str(label))[:254])


def account_of(visitor: Visitor) -> User:
    known = visitor.issuer.identities.filter(subject=visitor.subject)
    if (identity := known.select_related("user").first()) is None:
        raise NoAuthority(
            f"{visitor.issuer} knows you as {visitor.label}, but that is linked to no account "
            "here. Ask an admin for an invitation, or link it from your account's page."
        )
    if not identity.user.is_active:
        audit.record(AuditAction.ACCOUNT_SIGN_IN_FAILED, identity.user)
        raise NoAuthority("Your account here has been deactivated. Ask an admin.")
    known.update(label=visitor.label, used_at=timezone.now())
    return identity.user


@transaction.atomic
def link(user: User, visitor: Visitor) -> None:
    """For someone who is signed in. Linking the same again only shows that it works."""
    theirs = visitor.issuer.identities.filter(user=user)
    if theirs.filter(subject=visitor.subject).update(label=visitor.label, used_at=timezone.now()):
        return
    if other := theirs.first():
        raise Conflict(f"Your account is linked to {other}, not {visitor.label}. Unlink it first.")
    try:
        with transaction.atomic():
            identity = Identity.objects.create(
                user=user, issuer=visitor.issuer.url, subject=visitor.subject, label=visitor.label
            )
    except IntegrityError:
        raise Conflict(f"{visitor.label} is already linked to another account here.") from None
    audit.record(AuditAction.IDENTITY_LINKED, user, by=user, detail=identity.issuer)


@transaction.atomic
def accept_invitation(user_id: int, token: str, visitor: Visitor) -> User:
    """As a new password would, it takes the place of what they had, and ends their sessions."""
    user = User.objects.select_for_update(no_key=True).filter(pk=user_id, is_active=True).first()
    if user is None or not passwords.TOKENS.check_token(user, token):
        raise Conflict(LINK_IS_OVER)
    for former in visitor.issuer.identities.filter(user=user).exclude(subject=visitor.subject):
        _drop(former, by=user)
        end_sessions(user)
    link(user, visitor)
    passwords.end_links(user)
    return user


@transaction.atomic
def unlink(user: User, *, by: User) -> None:
    if by not in User.objects.lock_admins() and by != user:
        raise NoAuthority("Only an admin can unlink someone else.")
    if (issuer := sso.current()) is None:
        return
    if by == user and (issuer.passwords_off or not user.has_usable_password()):
        raise Conflict(f"{issuer} is your only way to sign in, so it stays linked.")
    for identity in issuer.identities.filter(user=user):
        _drop(identity, by=by)
        if by != user:
            end_sessions(user)


def _drop(identity: Identity, *, by: User) -> None:
    audit.record(AuditAction.IDENTITY_UNLINKED, identity.user, by=by, detail=identity.issuer)
    identity.delete()
