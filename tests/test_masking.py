"""What the model and the log never see."""

import json
import logging
import sys

from django.views.debug import technical_500_response

from kitebase.desk import tickets, work
from kitebase.desk.models import Article, Message, Order
from tests.support.claude import MODEL, FakeClaude, stand_in
from tests.support.gate import deny, told_of

SENSITIVE = ["+44 20 7946 0958", "omar@other.example", "4111 1111 1111 1111", "Tr0ub4dor&3"]
TEXT = "Ring {}, write to {}, charge {}. The password is {}".format(*SENSITIVE)


def leaks(text):
    return [each for each in SENSITIVE if each in text]


def test_story_1_sends_the_model_no_phone_number(ticket, sam, queue, settings):
    with FakeClaude(otherwise=stand_in) as claude:
        settings.ANTHROPIC_API_KEY, settings.ANTHROPIC_BASE_URL = claude.key, claude.url
        run = work.ask_agent(ticket, "Update the customer.", by=sam, model=MODEL)
        queue.work()
    sent = json.dumps(claude.requests)
    assert ("Omar is on [phone number]" in sent, "0142" in sent) == (True, False)
    first, second = run.mandate.proposals.filter(tool="reply_to_customer").order_by("pk")
    assert first.status == "blocked"
    assert [second.card.text[slice(*flag.span)] for flag in second.found] == ["by Friday"]


def test_results_and_reviewers_words_are_masked(proposer, ticket, sam):
    tickets.add_message(ticket, Message.Kind.CUSTOMER, TEXT)
    result = json.dumps(proposer.read().result)
    assert (leaks(result), "dana@northwind.example" in result) == ([], True)
    denied = deny(proposer.assign(), sam, TEXT)
    [report] = told_of(denied)
    assert (leaks(report.summary), "Ring [phone number]" in report.summary) == ([], True)


def test_public_contacts_and_the_desks_own_ids_stay(proposer, ticket):
    Article.objects.create(title="Zebra hotline", body="Ring +44 20 7946 0958.", public=True)
    assert "7946" in str(proposer.call("search_help", query="zebra").result)
    Order.objects.create(key="4111111111111111", customer=ticket.customer, total=5, currency="USD")
    assert proposer.call("get_orders").result["orders"][0]["order_id"] == "4111111111111111"


def test_the_log_and_the_debug_page_are_masked(rf):
    [handler] = [each for each in logging.getLogger().handlers if each.name == "stderr"]
    try:
        raise ValueError(TEXT)
    except ValueError:
        failure = sys.exc_info()
    logged = handler.format(logging.makeLogRecord({"msg": TEXT, "exc_info": failure}))
    page = technical_500_response(rf.get("/"), *failure).text
    for report in (logged, page):
        assert (leaks(report), "Ring [phone number]" in report) == ([], True)
