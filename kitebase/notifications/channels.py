"""The services in NOTIFY_URLS, such as Slack and Teams."""

import hashlib
import re
from dataclasses import dataclass, field

from django.conf import settings

from kitebase.notifications.team_mail import NotSent

BETWEEN = re.compile(r",?\s+|,(?=\w+://)")


@dataclass(frozen=True)
class Channel:
    number: int
    url: str = field(repr=False)

    def __str__(self) -> str:
        return f"URL {self.number} in NOTIFY_URLS"

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.url.encode()).hexdigest()

    def send(self, title: str, text: str) -> None:
        # Slow to load, and most desks and commands never need it.
        import apprise

        service = apprise.Apprise(
            asset=apprise.AppriseAsset(app_id="Kitebase", app_desc="Kitebase")
        )
        if not service.add(self.url):
            raise NotSent(f"{self} is not one that Apprise knows.")
        if not service.notify(text, title, body_format=apprise.NotifyFormat.TEXT):
            raise NotSent(f"{self} could not be reached, or refused the message.")


def channels() -> dict[str, Channel]:
    """By digest. URLs are parted by spaces, or by a comma that another URL follows."""
    urls = filter(None, BETWEEN.split(settings.NOTIFY_URLS))
    return {each.digest: each for each in (Channel(n, url) for n, url in enumerate(urls, 1))}
