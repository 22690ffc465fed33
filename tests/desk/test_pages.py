from datetime import timedelta

import pytest

from agent.models import Run
from approvals.models import Proposal
from kitebase.desk import tickets, work
from kitebase.desk.models import MAX_MESSAGE, Article, Message, Ticket
from tests.support.gate import at_once, fresh

PAGE = "/tickets/KITE-142/"


@pytest.fixture
def client(client, sam):
    client.force_login(sam)
    return client


def listed(client, **query):
    return [ticket.pk for ticket in client.get("/tickets/", query).context["page"]]


def test_the_list_is_searched_filtered_and_paged(client):
    assert listed(client, q="webhook") == [143]
    assert listed(client, status="solved") == [136]
    assert listed(client, mine="on") == [138, 137]
    assert listed(client, q="\0'\"*", page="x") == listed(client)
    for number in range(45):
        tickets.open_ticket(subject=f"S{number}", body="b", customer_email="a@b.example")
    assert listed(client, page=2) == [139, 137, 136]


def test_a_new_ticket_opens(client):
    fields = {"customer_email": "kim@b.example", "subject": "Hello", "body": "Help"}
    page = client.post("/tickets/new/", fields).url
    assert page == Ticket.objects.get(customer__email="kim@b.example").get_absolute_url()


def test_too_long_a_message_is_refused_and_kept(client):
    text = "x" * (MAX_MESSAGE + 1)
    new = {"customer_email": "kim@b.example", "subject": "Hello", "body": text}
    for response in [
        client.post("/tickets/new/", new),
        client.post(f"{PAGE}note/", {"note": text}),
    ]:
        assert response.status_code == 422
        assert "the limit is 100,000" in response.text
        assert text in response.text


def test_a_note_is_saved_under_its_author(client, ticket, sam):
    client.post(f"{PAGE}note/", {"note": "Mine."})
    note = ticket.messages.last()
    assert (note.kind, note.author, note.body) == ("note", sam, "Mine.")


def test_a_reply_by_hand_goes_through_the_gate(client, ticket, sam, queue, smtp):
    client.post(f"{PAGE}reply/", {"reply": "From me."})
    assert ticket.conversation()[-1].delivery == "queued"
    queue.work()
    assert (smtp.texts, ticket.conversation()[-1].delivery) == (["From me."], "sent")
    assert Proposal.objects.get().decisions.get().by == sam
    assert not Run.objects.exists()


def test_a_reply_sent_twice_at_once_is_one_mail(ticket, sam, queue, smtp):
    at_once(*[lambda: work.reply_by_hand(ticket, "From me.", by=sam)] * 4)
    queue.work()
    assert smtp.texts == ["From me."]


def test_the_same_reply_is_refused_in_words_at_first_and_sent_later(client, later, smtp):
    def send():
        return client.post(f"{PAGE}reply/", {"reply": "Are you there?"})

    send()
    assert work.JUST_SENT in send().text
    later(timedelta(minutes=1))
    assert "Are you there?</textarea>" in send().text
    later(timedelta(minutes=work.REPEAT_AFTER))
    assert smtp.texts == ["Are you there?"]
    assert send().status_code == 302
    later(timedelta(minutes=1))
    assert smtp.texts == ["Are you there?"] * 2


def test_a_reply_by_hand_gets_the_outgoing_check(client, queue, smtp):
    response = client.post(f"{PAGE}reply/", {"reply": "Ring Omar on +1 415 555 0142."})
    queue.work()
    assert (response.status_code, smtp.mails) == (422, [])
    assert "Ring Omar on +1 415 555 0142.</textarea>" in response.text
    assert Proposal.objects.get().status == "blocked"


def test_saving_a_status_keeps_a_colleagues_new_assignee(client, ticket, priya, lena):
    tickets.assign(ticket, lena)
    shown = {"initial-assignee": priya.pk, "initial-status": "open"}
    client.post(f"{PAGE}triage/", shown | {"assignee": priya.pk, "status": "solved"})
    assert (fresh(ticket).assignee, fresh(ticket).status) == (lena, "solved")


def test_a_customers_message_reopens_the_ticket(desk):
    solved = Ticket.objects.get(pk=136)
    tickets.add_message(solved, Message.Kind.CUSTOMER, "One more thing.")
    assert solved.status == "open"


def test_summarise_starts_a_run_that_only_reads(client, queue):
    page = client.post(f"{PAGE}summarise/").url
    queue.work()
    assert Run.objects.get().mandate.mode == "read_only"
    assert "Northwind Studio wrote about" in client.get(page).text


def test_a_failed_run_says_why_and_can_be_retried(client, ticket, sam, queue, settings):
    settings.AGENT_MODEL = "claude-sonnet-5-6"
    run = work.summarise(ticket, by=sam)
    queue.work()
    page = client.get(run.get_absolute_url()).text
    assert "No API key is set" in page
    assert ">Retry<" in page
    client.post(f"/runs/{run.pk}/retry/")
    assert fresh(run).status == "running"


@pytest.mark.parametrize("action", ["ask", "note", "reply", "summarise", "triage"])
def test_no_action_is_taken_on_a_get(client, action):
    assert client.get(f"{PAGE}{action}/").status_code == 405


def test_markup_and_broken_text_stay_text_on_every_page(client, sam, queue):
    bad = "<img src=x> \0 \ud800"
    ticket = tickets.open_ticket(
        subject=bad, body=bad + "y" * 90_000, customer_email="a@b.example", customer_name=bad
    )
    article = Article.objects.create(title="<img src=x>", body="<img src=x>", public=True)
    run = work.ask_agent(ticket, f"Reply. {bad}", by=sam)
    queue.work()
    assert fresh(run).status == "waiting"
    pages = [thing.get_absolute_url() for thing in (ticket, run, article)]
    for path in [*pages, "/review/", "/tickets/", "/runs/", "/help/"]:
        page = client.get(path).text
        assert "&lt;img src=x&gt;" in page
        assert "<img src=x>" not in page
