"""The desk's own address, and those that it may write to."""

from email.utils import parseaddr

from django.conf import settings


def own_address() -> str:
    return parseaddr(settings.DEFAULT_FROM_EMAIL)[1].lower()


def why_not_to(address: str) -> str:
    """Why no mail may go to this address, or nothing if it may."""
    domains = settings.MAIL_ONLY_TO
    if not domains or address.rpartition("@")[2].lower() in domains:
        return ""
    return f"This desk sends only to {', '.join(domains)}, so nothing will reach {address}."
