"""A draft's sources: what counts as read, and what its card, the API and the mail then hold."""

import json

import pytest
from bs4 import BeautifulSoup
from django.utils import timezone

from approvals.audit.verification import verify
from approvals.gate import decisions
from approvals.models import Decision, Proposal
from approvals.models.active_policy import current_policy
from approvals.plumbing import days
from approvals.plumbing.errors import Invalid
from kitebase.desk import reading, tickets, work
from kitebase.desk.erasure.removal import erase
from kitebase.desk.models import Article, Message, Ticket
from kitebase.desk.notices import board
from kitebase.desk.teaching import playbook
from kitebase.models import Token
from tests.desk.mail.steps import UNASKED
from tests.support.claude import calls
from tests.support.gate import Proposer, approve, edit, fresh, reply

SENTENCE = "The link lasts a week."
QUOTE = "The link works for seven days"
NOTE = "newly provisioned accounts still check against the old fingerprint"


def citing(quote, message=SENTENCE, key="KITE-142"):
    tool, arguments = reply(message, key)
    return tool, arguments | {"sources": [{"sentence": message, "quote": quote}]}


def origins(draft):
    passages = (each for citation in draft.card.citations for each in citation.passages)
    return [(each.kind, each.standing) for each in passages]


def unsourced(draft):
    return [draft.card.text[slice(*f.span)] for f in draft.found if f.kind == "unsourced"]


@pytest.fixture
def reader(proposer):
    proposer.call("search_help", query="export a board to CSV")
    return proposer


def test_a_quotation_is_shown_in_its_context_and_never_mailed(reader, sam, client, smtp, queue):
    [draft] = reader.turn(citing(QUOTE))
    assert (draft.found, draft.facts["quotes_published_help"]) == ((), True)
    client.force_login(sam)
    page = BeautifulSoup(client.get(draft.get_absolute_url()).text, "html.parser")
    sentence = page.select_one("#card .cited")
    source = page.find(id=sentence["aria-describedby"])
    assert (sentence.text, source.mark.text) == (SENTENCE, QUOTE)
    assert "Quotation found in the article “Exporting a board to CSV”" in source.text
    assert "when it is ready" in source.text
    told = client.get(
        f"/api/v1/proposals/{draft.pk}", headers={"Authorization": f"Bearer {Token.issue(sam)}"}
    )
    assert told.json()["card"]["citations"][0]["passages"][0]["words"] == QUOTE
    approve(draft, sam)
    queue.work()
    assert [text.strip() for text in smtp.texts] == [SENTENCE]


def test_a_private_source_is_marked(proposer, sam, client):
    [draft] = proposer.turn(citing(NOTE, "We know why."))
    assert (origins(draft), draft.facts["quotes_published_help"]) == (
        [("message", "private")],
        False,
    )
    client.force_login(sam)
    page = BeautifulSoup(client.get(draft.get_absolute_url()).text, "html.parser")
    assert page.select_one("#source-1 .tag").text == "Private"


def test_only_what_came_back_before_the_draft_is_a_source(proposer, sam):
    _, draft = proposer.turn(("search_help", {"query": "export a board"}), citing(QUOTE))
    assert SENTENCE in unsourced(draft)
    assert SENTENCE in unsourced(approve(draft, sam))


def test_the_playbook_and_notices_are_sources_as_the_run_was_told_them(
    ticket, sam, priya, claude, queue
):
    playbook.apply("Trials last 21 days.\n# Staff only\nWe may add 9 more.", by=priya, reason="New")
    notice = board.post("Exports are down for 6 hours.", 2, by=priya)
    tool, arguments = reply(words := "Trials last three weeks. Exports are back in 6 hours.")
    quotes = ("Trials last 21 days", "We may add 9 more", "Exports are down for 6 hours")
    arguments["sources"] = [{"sentence": words, "quote": each} for each in quotes]
    claude.script(calls(("get_ticket", {"ticket_id": ticket.key})), calls((tool, arguments)))
    work.ask_agent(ticket, "Reply.", by=sam)
    queue.work()
    draft = Proposal.objects.get(status="pending")
    assert origins(draft) == [("playbook", "public"), ("playbook", "private"), ("notice", "public")]
    playbook.apply("Trials last 14 days.", by=priya, reason="Shorter.")
    type(notice).objects.update(text="Exports are down.")
    assert unsourced(approve(draft, sam)) == []


def test_orders_are_sources(sam):
    marta = Proposer(Ticket.objects.get(pk=138), sam)
    assert unsourced(marta.reply("It was €120.")) == ["€120"]
    marta = Proposer(Ticket.objects.get(pk=138), sam)
    marta.call("get_orders")
    [draft] = marta.turn(citing('"total": "120.00"', "It was €120, and not $120.", marta.key))
    assert (origins(draft), unsourced(draft)) == ([("result", "public")], ["$120"])


@pytest.mark.parametrize("unconfirmed", [False, True])
def test_unconfirmed_mail_is_no_source_nor_is_its_file(ticket, sam, policy, unconfirmed):
    policy("[attachments]\nread = true")
    files = [tickets.File("log.txt", "text/plain", b"It timed out after 45 seconds.")]
    more = {"attachments": files, "unconfirmed": unconfirmed}
    tickets.add_message(ticket, Message.Kind.REPLY, "You have 17 days.", by=sam, **more)
    proposer = Proposer(ticket, sam)
    proposer.call("read_attachment", ticket_id=ticket.key, name="log.txt")
    draft = proposer.reply("It stops at 45 seconds, and you have 17 days.")
    assert unsourced(draft) == ["45 seconds", "17 days"] * unconfirmed


def test_the_agents_own_note_is_no_source_but_a_reviewers_feedback_is(proposer, sam):
    note = proposer.call("add_note", ticket_id=proposer.key, note="It takes 17 days.")
    approve(note, sam)
    assert "17 days" in json.dumps(proposer.read().result)
    draft = proposer.reply("You have 17 days.")
    assert unsourced(draft) == ["17 days"]
    decisions.revise(draft, by=sam, digest=draft.digest, reason="It is 19 days.")
    assert unsourced(proposer.reply("You have 19 days.")) == []


def test_a_flagged_reply_never_runs_unasked(sam, policy):
    policy(UNASKED)

    def verdict(call):
        proposer = Proposer(Ticket.objects.get(pk=141), sam)
        proposer.call("search_help", query="export a board to CSV")
        return proposer.turn(call)[0].cause

    assert verdict(citing("The link works for ever", key="KITE-141")) == "flagged"
    assert verdict(reply("The link lasts 30 days.", "KITE-141")) == "flagged"
    assert verdict(citing(QUOTE, key="KITE-141")) == "rule"


def test_an_edit_mends_it_and_a_persons_own_words_need_no_source(reader, ticket, sam):
    [draft] = reader.turn(citing(QUOTE, "The download link lasts 30 days from now."))
    assert unsourced(draft) == ["30 days"]
    with pytest.raises(Invalid, match="can't change sources"):
        edit(draft, sam, sources=[])
    edited = edit(draft, sam, message="Hi! The download link lasts 8 days from now.")
    assert (edited.found, edited.card.citations[0].span) == ((), (4, 44))
    assert work.preview_reply(ticket, "It lasts 30 days.", by=sam).case.findings == ()


def test_other_sources_make_no_new_draft_of_a_denied_one(reader, sam):
    [draft] = reader.turn(citing(QUOTE))
    decisions.deny(draft, by=sam, digest=draft.digest, reason="No.")
    assert reader.turn(citing("sends you a download link when it is ready"))[0].cause == "repeat"


def test_a_card_from_before_there_were_sources_keeps_its_digest_and_is_sent(
    proposer, sam, smtp, queue
):
    draft = proposer.reply("It takes 30 days.")
    assert "sources" not in draft.arguments
    shown = {name: value for name, value in draft.shown.items() if name != "citations"}
    Proposal.objects.filter(pk=draft.pk).update(shown=shown, findings=[])
    assert approve(draft, sam).digest == draft.digest
    queue.work()
    assert len(smtp.texts) == 1


def test_erasure_reaches_quotations(proposer, ticket, sam, admin, queue, smtp):
    [draft] = proposer.turn(citing("she has a client review this week", "We know it is urgent."))
    edit(draft, sam, message="We know it is very urgent.")
    queue.work()
    erase(ticket.customer_email, by=admin)
    assert "client review" not in str([*Proposal.objects.values(), *Decision.objects.values()])
    assert verify().faults == 0


def test_a_long_reading_is_checked_outside_the_lock_and_an_endless_one_is_cut(
    reader, sam, monkeypatch
):
    [draft] = reader.turn(citing(QUOTE))
    monkeypatch.setattr(reading, "QUICK_TO_CHECK", 0)
    assert edit(draft, sam, message=f"Hi. {SENTENCE}").card.citations[0].span == (4, 26)
    monkeypatch.setattr(reading, "MOST_READ", 400)
    read = reading.what_was_read(fresh(draft), current_policy())
    assert 0 < read.size <= 400
    assert Article.objects.get(title__startswith="Exporting").body in read.texts[1].text


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Etc/GMT+12"])
def test_todays_date_needs_no_source_whatever_zone_the_reviewer_is_in(proposer, sam, zone):
    draft = proposer.reply(f"We looked into it on {days.today():%d %B %Y}.")
    with timezone.override(zone):
        assert unsourced(approve(draft, sam)) == []


def test_the_stand_in_cites_what_it_copies(sam, queue):
    work.ask_agent(Ticket.objects.get(pk=140), "Reply.", by=sam)
    queue.work()
    draft = Proposal.objects.get(status="pending")
    assert (set(origins(draft)), unsourced(draft)) == ({("article", "public")}, [])
