"""Asks the billing system to pay a refund, by a signed Standard Webhooks call."""

import json
from collections.abc import Mapping
from datetime import datetime

import httpx2
from django.conf import settings
from django.utils import timezone
from standardwebhooks import Webhook

from approvals.tools import NoEffect

TIMEOUT = httpx2.Timeout(20, connect=5)
# 409 is how a server says that it is still working on this key.
SAYS_NOTHING = (408, 409)


def request_refund(key: str, approved_at: datetime, refund: Mapping[str, str]) -> None:
    """Every attempt sends the same key and the same body."""
    body = json.dumps(
        {"type": "refund.requested", "timestamp": approved_at.isoformat(), "data": refund}
    )
    now = timezone.now()
    headers = {
        "content-type": "application/json",
        "idempotency-key": key,
        "webhook-id": key,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(settings.BILLING_SECRET).sign(key, now, body),
    }
    try:
        # The answer's body is never read, so one that trickles holds nothing up.
        with httpx2.stream(
            "POST", settings.BILLING_URL, content=body, headers=headers, timeout=TIMEOUT
        ) as answer:
            status = answer.status_code
    except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
        raise NoEffect(f"The billing system could not be reached: {error}", retry=True) from error
    if status >= 500 or status in SAYS_NOTHING:
        raise OSError(f"the billing system answered {status}.")
    if status >= 300:
        raise NoEffect(f"The billing system refused it, with {status}.", retry=status == 429)
