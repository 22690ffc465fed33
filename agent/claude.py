"""One call to the Messages API. Importing the SDK is slow, so only workers load this module."""

import json
import re
import time
from functools import cache
from typing import Any

import anthropic
import httpx2
from django.conf import settings
from django.utils.module_loading import import_string

from agent.models import OFFLINE
from agent.responses import CLAUDE, Failure, Response
from approvals.gate import outages
from approvals.plumbing.text import clean
from approvals.policy.outgoing.masks import mask

PATIENCE = 600
TIMEOUT = httpx2.Timeout(PATIENCE, connect=5)
THINKING_REFUSED = re.compile(r"bound to a different conversation|signature\W+in\W+thinking")


def ask(request: dict[str, Any]) -> Response | Failure:
    if request["model"] == OFFLINE:
        client = _stand_in(settings.AGENT_STAND_IN)
    elif settings.ANTHROPIC_API_KEY:
        client = _client(settings.ANTHROPIC_API_KEY, settings.ANTHROPIC_BASE_URL)
    else:
        advice = "No API key is set. Set ANTHROPIC_API_KEY, restart Kitebase, and retry."
        return Failure(advice, is_outage=True)
    try:
        content, request_id = _call(client, request)
    except anthropic.APIStatusError as error:
        is_ours = request["model"] == OFFLINE
        return Failure(_detail(error)) if is_ours else _explain(error, request["model"])
    except (anthropic.APIConnectionError, httpx2.RequestError):
        return _passing("Claude could not be reached.")
    try:
        return Response.model_validate({**json.loads(content), "request_id": request_id[:100]})
    except (ValueError, TypeError, RecursionError):
        return _passing("What came back from Claude's address was not a message.")


def report(answer: Response | Failure) -> bool:
    """Store what an answer shows of Claude's state. Says whether Claude is failing."""
    if isinstance(answer, Failure) and answer.is_outage:
        outages.report_failing(CLAUDE, answer.message)
        return True
    outages.report_working(CLAUDE)
    return False


def _call(client: anthropic.Anthropic, request: dict[str, Any]) -> tuple[bytes, str]:
    deadline, content = time.monotonic() + PATIENCE, bytearray()
    # Unless the call itself names a timeout, the SDK refuses a large `max_tokens`.
    with client.messages.with_streaming_response.create(**request, timeout=TIMEOUT) as answer:
        # That timeout starts again with each byte.
        for piece in answer.iter_bytes():
            content += piece
            if time.monotonic() > deadline:
                raise httpx2.ReadTimeout("The answer never ended.")
        return bytes(content), answer.headers.get("request-id", "")


def _passing(message: str, retry_after: float = 0) -> Failure:
    return Failure(message, transient=True, is_outage=True, retry_after=retry_after)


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
        advice = "Anthropic refused the API key. Correct ANTHROPIC_API_KEY, restart, and retry."
        return Failure(advice, is_outage=True)
    if status == 402 or error.error_code == "enforced_spend_limit_reached":
        advice = f"The Anthropic account is out of credit or at its spend limit. {detail}"
        return Failure(advice, is_outage=True)
    if status == 404:
        return Failure(f"Anthropic has no model {model} for this key. Check KITEBASE_MODEL.")
    if status == 413 or "prompt is too long" in detail:
        advice = "The run grew too long for the model. Start a narrower one."
        return Failure(advice, content_refused=True)
    if status == 400 and THINKING_REFUSED.search(detail):
        return Failure(
            "Claude refused its earlier reasoning.", transient=True, thinking_refused=True
        )

    headers = error.response.headers
    transient = {"true": True, "false": False}.get(
        headers.get("x-should-retry", ""), status in (408, 409, 429) or status >= 500
    )
    if not transient:
        refusal = f"Anthropic refused the request ({status}). {detail}"
        return Failure(refusal, content_refused=status == 400)
    wait = headers.get("retry-after", "").partition(".")[0]
    what = "Anthropic's rate limit was reached" if status == 429 else "Claude is unavailable"
    return _passing(f"{what} ({status}). {detail}".strip(), float(wait) if wait.isdecimal() else 0)


def _detail(error: anthropic.APIStatusError) -> str:
    match error.body:
        case {"error": {"message": str(message)}}:
            return mask(clean(message[:500]))
    return ""
