"""One call to the Messages API. Importing the SDK is slow, so only workers load this module."""

import json
import re
from functools import cache
from typing import Any

import anthropic
import httpx2
from django.conf import settings
from django.utils.module_loading import import_string

from agent.models import OFFLINE
from agent.responses import Failure, Response
from approvals.plumbing.text import clean
from approvals.policy.outgoing.masks import mask

TIMEOUT = httpx2.Timeout(600, connect=5)
THINKING_REFUSED = re.compile(r"bound to a different conversation|signature\W+in\W+thinking")


def ask(request: dict[str, Any]) -> Response | Failure:
    if request["model"] == OFFLINE:
        client = _stand_in(settings.AGENT_STAND_IN)
    elif settings.ANTHROPIC_API_KEY:
        client = _client(settings.ANTHROPIC_API_KEY, settings.ANTHROPIC_BASE_URL)
    else:
        return Failure("No API key is set. Set ANTHROPIC_API_KEY, restart Kitebase, and retry.")
    try:
        # Unless the call itself names a timeout, the SDK refuses a large `max_tokens`.
        raw = client.messages.with_raw_response.create(**request, timeout=TIMEOUT).http_response
    except anthropic.APIStatusError as error:
        return _explain(error, request["model"])
    except anthropic.APIConnectionError:
        return Failure("Claude could not be reached.", transient=True)
    try:
        request_id = raw.headers.get("request-id", "")[:100]
        return Response.model_validate({**json.loads(raw.content), "request_id": request_id})
    except (ValueError, TypeError, RecursionError):
        return Failure("What came back from Claude's address was not a message.", transient=True)


@cache
def _client(api_key: str, base_url: str) -> anthropic.Anthropic:
    # The SDK would sleep through its own retries with our lease held, so the queue does them.
    return anthropic.Anthropic(
        api_key=api_key, base_url=base_url or "https://api.anthropic.com", max_retries=0
    )


@cache
def _stand_in(handler: str) -> anthropic.Anthropic:
    transport = httpx2.MockTransport(import_string(handler))
    return anthropic.Anthropic(
        api_key=OFFLINE,
        base_url="http://localhost",
        max_retries=0,
        http_client=httpx2.Client(transport=transport, trust_env=False),
    )


def _explain(error: anthropic.APIStatusError, model: str) -> Failure:
    status, detail = error.status_code, _detail(error)
    if status == 401:
        return Failure(
            "Anthropic refused the API key. Correct ANTHROPIC_API_KEY, restart, and retry."
        )
    if status == 402 or error.error_code == "enforced_spend_limit_reached":
        return Failure(f"The Anthropic account is out of credit or at its spend limit. {detail}")
    if status == 404:
        return Failure(f"Anthropic has no model {model} for this key. Check KITEBASE_MODEL.")
    if status == 413 or "prompt is too long" in detail:
        return Failure("The run grew too long for the model. Start a narrower one.")
    if status == 400 and THINKING_REFUSED.search(detail):
        return Failure(
            "Claude refused its earlier reasoning.", transient=True, thinking_refused=True
        )

    headers = error.response.headers
    transient = {"true": True, "false": False}.get(
        headers.get("x-should-retry", ""), status in (408, 409, 429) or status >= 500
    )
    if not transient:
        return Failure(f"Anthropic refused the request ({status}). {detail}")
    wait = headers.get("retry-after", "").partition(".")[0]
    return Failure(
        "Anthropic's rate limit was reached."
        if status == 429
        else f"Claude is unavailable ({status}).",
        transient=True,
        retry_after=float(wait) if wait.isdecimal() else 0,
    )


def _detail(error: anthropic.APIStatusError) -> str:
    match error.body:
        case {"error": {"message": str(message)}}:
            return mask(clean(message[:500]))
    return ""
