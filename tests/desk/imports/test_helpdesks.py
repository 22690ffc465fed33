"""`kitebase import_tickets` and `import_help` on Zendesk's and Freshdesk's JSON."""

import json
from datetime import UTC, datetime

import pytest

from approvals.models import User
from kitebase.desk import merges, tickets
from kitebase.desk.imports.readers import json_stream
from kitebase.desk.models import Article, Customer, Ticket
from kitebase.desk.search import filter_tickets

AT = [f"2024-03-01T10:0{minute}:00Z" for minute in range(5)]
ZOE = {"id": 11, "name": "Zoë Roy", "email": "Zoe@a.example", "role": "end-user"}
MIA = {"id": 22, "name": "Mia Lund", "email": "mia@desk.example", "role": "agent"}
THREAD = [
    ("customer", "It’s broken", None),
    ("note", "Our fault", "mia"),
    ("reply", "Fixed now", "mia"),
    ("customer", "Thanks", None),
]

COMMENTS = [
    {"author_id": 11, "public": True, "body": "It’s broken", "created_at": AT[0]},
    {"author_id": 22, "public": False, "body": "Our fault", "created_at": AT[1]},
    {"author_id": 22, "public": True, "html_body": "<p>Fixed <b>now</b></p>", "created_at": AT[2]},
    {"author_id": 11, "public": True, "plain_body": "Thanks", "created_at": AT[3]},
]
ZENDESK = {
    "id": 7,
    "subject": "Export",
    "description": "It’s broken",
    "status": "hold",
    "requester_id": 11,
    "assignee_id": 22,
    "created_at": AT[0],
}
WHOLE = ZENDESK | {"requester": ZOE, "assignee": MIA, "comments": COMMENTS}
AUDITS = [
    {
        "ticket_id": 7,
        "author_id": comment["author_id"],
        "created_at": comment["created_at"],
        "events": [
            {"type": "Notification", "body": "Sent by a trigger"},
            {"type": "Comment"}
            | {k: v for k, v in comment.items() if k.endswith(("body", "public"))},
        ],
    }
    for comment in COMMENTS
]

CONVERSATIONS = [
    {"user_id": 22, "private": True, "incoming": False, "body": "<div>Our fault</div>"},
    {"user_id": 22, "private": False, "incoming": False, "body_text": "Fixed now"},
    {"user_id": 11, "private": False, "incoming": True, "body": "Thanks<script>x</script>"},
]
CONVERSATIONS = [c | {"ticket_id": 7, "created_at": AT[n]} for n, c in enumerate(CONVERSATIONS, 1)]
FRESHDESK = {
    "id": 7,
    "subject": "Export",
    "description": "<div>It’s broken</div>",
    "status": 3,
    "requester_id": 11,
    "responder_id": 22,
    "created_at": "2024-03-01T15:30:00+05:30",
}
AGENT = {"id": 22, "contact": {"name": "Mia Lund", "email": "mia@desk.example"}}
FIRST_VERSION = FRESHDESK | {
    "id": 900,
    "display_id": 7,
    "notes": [{"note": c} for c in CONVERSATIONS],
}

LAYOUTS = {
    "Zendesk's export": [WHOLE, [MIA]],
    "Zendesk's page": [{"tickets": [ZENDESK | {"comments": COMMENTS}], "users": [ZOE, MIA]}],
    "Zendesk's one": [{"ticket": ZENDESK, "comments": COMMENTS, "users": [ZOE, MIA]}],
    "Zendesk's parts": [
        {"comments": [comment | {"ticket_id": 7} for comment in COMMENTS]},
        {"tickets": [ZENDESK], "next_page": None},
        {"users": [ZOE, MIA]},
    ],
    "Zendesk's audits": [{"audits": AUDITS[::-1], "count": 4}, [ZENDESK, ZOE, MIA]],
    "Freshdesk's one": [FRESHDESK | {"requester": ZOE, "conversations": CONVERSATIONS}, [AGENT]],
    "Freshdesk's parts": [CONVERSATIONS, [FRESHDESK], [ZOE], [AGENT]],
    "Freshdesk's floats": [CONVERSATIONS, [FRESHDESK | {"id": 7.0, "status": 3.0}, ZOE, AGENT]],
    "Freshdesk's first": [{"helpdesk_ticket": FIRST_VERSION}, [{"user": ZOE}, AGENT]],
}


@pytest.fixture
def load(command, write):
    User.objects.create(username="mia", email="mia@desk.example")

    def load(*contents, name="import_tickets", options=(), **style):
        texts = [each if isinstance(each, str) else json.dumps(each, **style) for each in contents]
        return command(name, *(write(f"{n}.json", text) for n, text in enumerate(texts)), *options)

    return load


def thread(ticket=None):
    messages = (ticket or Ticket.objects.get()).messages
    return list(messages.values_list("kind", "body", "author__username"))


def lines(*tickets):
    return "\n".join(each if isinstance(each, str) else json.dumps(each) for each in tickets)


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("files", LAYOUTS.values(), ids=LAYOUTS)
def test_every_layout_gives_the_same_ticket_once(load, files, indent):
    outcome = load(*files, indent=indent)
    assert (outcome.summary[:17], outcome.remarks) == ("Tickets: 1 added.", "")
    assert "added" not in load(*files, indent=indent).summary
    ticket = Ticket.objects.get()
    assert thread() == THREAD
    assert (ticket.customer.email, ticket.customer.name) == ("zoe@a.example", "Zoë Roy")
    assert (ticket.status, ticket.assignee.username) == ("pending", "mia")
    assert ticket.created_at == datetime(2024, 3, 1, 10, tzinfo=UTC)
    assert list(filter_tickets(Ticket.objects.all(), "thanks zoe")) == [ticket]


@pytest.mark.parametrize("unclear", [None, "true", "false", 1, 0])
def test_unknown_visibility_is_private(load, unclear):
    comment = {"author_id": 22, "body": "Hm", "public": unclear}
    conversation = {"body": "Hm", "private": unclear}
    load(WHOLE | {"comments": [comment]}, FRESHDESK | {"conversations": [conversation]})
    assert [thread(ticket)[-1][0] for ticket in Ticket.objects.all()] == ["note", "note"]


def test_a_private_opening_is_neither_the_customers_message_nor_the_subject(load):
    load(WHOLE | {"subject": None, "description": "Our fault", "comments": COMMENTS[1:2]})
    assert (Ticket.objects.get().subject, thread()[0][0]) == ("(No subject)", "note")


@pytest.mark.parametrize(
    ("channel", "submitter", "kind"),
    [("email", 11, "customer"), ("email", 22, "note"), ("api", 11, "note"), (None, 11, "note")],
)
def test_a_description_is_the_customers_only_if_they_mailed_it(load, channel, submitter, kind):
    via = {"channel": channel}
    load(ZENDESK | {"requester": ZOE, "submitter_id": submitter, "is_public": True, "via": via})
    assert thread() == [(kind, "It’s broken", None)]


def test_its_comment_settles_whose_a_description_is_for_good(load):
    load([ZENDESK, ZOE, MIA])
    load([comment | {"ticket_id": 7} for comment in COMMENTS], [MIA])
    assert load([ZENDESK, ZOE]).summary == "Tickets: 1 already here."
    assert thread() == THREAD


@pytest.mark.parametrize(
    "name", ["7.json", "ticket-7-comments.json", "7/comments.json", "comments_7_page_2 (1).json"]
)
def test_a_page_of_comments_goes_to_the_ticket_that_its_file_names(load, command, write, name):
    load([ZENDESK, ZOE])
    outcome = command("import_tickets", write(name, json.dumps({"comments": COMMENTS})))
    assert "its comments are those of ticket 7" in outcome.remarks
    assert [message[:2] for message in thread()] == [message[:2] for message in THREAD]


@pytest.mark.parametrize("name", ["comments.json", "comments-page-7.json", "2024-03-07.json"])
def test_a_files_name_that_gives_no_one_ticket_is_not_guessed_at(load, command, write, name):
    load([ZENDESK, ZOE])
    outcome = command("import_tickets", write(name, json.dumps({"comments": COMMENTS})))
    assert ("doesn't say which ticket" in outcome.remarks, len(thread())) == (True, 1)


@pytest.mark.parametrize(
    ("envelope", "warns"),
    [
        ({"meta": {"has_more": True}}, True),
        ({"next_page": "https://a.example/2"}, True),
        ({"next_page": "https://a.example/2", "end_of_stream": True}, False),
        ({"meta": {"has_more": False}, "next_page": None}, False),
    ],
)
def test_a_page_that_has_another_after_it_says_so(load, envelope, warns):
    assert ("another page" in load({"tickets": [WHOLE]} | envelope).remarks) == warns


def test_tickets_that_came_without_their_comments_are_named(load):
    outcome = load([ZENDESK | {"id": n} for n in range(3, 9)], {"audits": AUDITS})
    assert "Tickets 3, 4, 5 and 2 more: No comments came along" in outcome.remarks


@pytest.mark.parametrize(
    ("comment", "label"),
    [
        ({"author_id": -1, "body": "Merged into 8"}, "(Written by Zendesk"),
        ({"author_id": 22, "body": "Closing soon", "via": {"channel": "rule"}}, "(Written by"),
        ({"author_id": 22, "body": "Hi", "via": {"channel": "chat_transcript"}}, "(Chat"),
        ({"author_id": 22, "body": "(10:00:01) Zoë: Hi\n(10:00:09) Mia: Hello"}, "(Chat"),
    ],
)
def test_what_no_one_person_wrote_is_labelled_and_is_no_reply(load, comment, label):
    ticket = WHOLE | {"comments": [COMMENTS[0], comment | {"public": True, "created_at": AT[1]}]}
    load(ticket, [MIA])
    assert load(ticket, [MIA]).summary == "Tickets: 1 already here."
    [_, (kind, body, author)] = thread()
    assert (kind, author) == ("note", None)
    assert body.startswith(label)
    assert body.endswith(comment["body"])


def test_deleted_and_spam_tickets_are_left_out_with_their_messages(load):
    gone = [ZENDESK | {"status": "deleted", "requester_id": None}, FRESHDESK | {"spam": True}]
    outcome = load([*gone, FRESHDESK | {"id": 8, "deleted": True}], CONVERSATIONS)
    assert outcome.summary == "Tickets: 3 left out. Separate messages: 3 left out."
    assert (outcome.failed, Ticket.objects.count(), Customer.objects.count()) == (False, 0, 0)


def test_a_list_without_descriptions_names_the_parameter_that_adds_them(load):
    bare = {name: value for name, value in FRESHDESK.items() if name != "description"}
    assert "include=description" in load([bare]).remarks
    assert "include=description" not in load([FRESHDESK]).remarks
    assert thread()[-1] == THREAD[0]


@pytest.mark.parametrize(("count", "warns"), [(9, False), (10, True), (11, False)])
def test_exactly_ten_conversations_may_not_be_all(load, count, warns):
    ticket = FRESHDESK | {"conversations": CONVERSATIONS[:1] * count}
    assert ("/conversations" in load(ticket).remarks) == warns
    assert "/conversations" not in load(ticket, CONVERSATIONS).remarks


def test_the_fields_that_were_not_used_are_named(load):
    outcome = load(WHOLE | {"tags": ["vip"], "priority": "high", "due_at": None})
    assert "0.json: “tags”." in outcome.account


def test_a_later_export_adds_its_new_messages_and_leaves_the_status(load):
    load(WHOLE | {"comments": COMMENTS[:2]}, [MIA])
    Ticket.objects.update(status="solved")
    assert load(WHOLE, [MIA], options=["--dry-run"]).summary == "Tickets: 1 to be updated."
    assert thread() == THREAD[:2]
    assert load(WHOLE, [MIA]).summary == "Tickets: 1 updated."
    assert (thread(), Ticket.objects.get().status) == (THREAD, "solved")


def test_a_requester_with_no_address_gets_it_once_the_contacts_come(load):
    assert "together with the file of users or contacts" in load([FRESHDESK]).remarks
    assert Ticket.objects.get().customer.email == "freshdesk-11@no-address.invalid"
    load([FRESHDESK], [ZOE])
    assert Ticket.objects.get().customer.email == "zoe@a.example"


def test_a_message_without_its_ticket_is_refused(load):
    outcome = load(CONVERSATIONS[:1])
    assert "0.json, line 1: Its ticket, 7, has not been imported." in outcome.remarks


def test_messages_for_an_id_that_two_accounts_share_stay_private(load):
    older = FRESHDESK | {"created_at": "2020-01-01T00:00:00Z", "email": "bo@b.example"}
    outcome = load([older, FRESHDESK], [ZOE], CONVERSATIONS)
    assert "Several tickets have the id 7" in outcome.remarks
    kinds = [[kind for kind, *_ in thread(ticket)] for ticket in Ticket.objects.order_by("pk")]
    assert kinds == [["customer"], ["customer", "note", "note", "note"]]


def test_what_an_export_leaves_out_is_mentioned(load):
    photo = {"public": True, "author_id": 11, "attachments": [{"file_name": "a.png"}]}
    outcome = load(WHOLE | {"comments": [photo, {"error": "MaximumCommentsSizeExceeded"}]})
    assert "left out comments of ticket 7" in outcome.remarks
    assert "Attachments are only links" in outcome.remarks
    assert thread() == [("customer", "(Not imported: a.png)", None)]


def test_bad_lines_are_listed_and_the_rest_come_in(load):
    outcome = load(
        lines(
            json.dumps(WHOLE)[:50],
            "",
            WHOLE | {"id": 1, "subject": "NUL\0 and half an emoji \ud83d"},
            WHOLE | {"id": 2, "created_at": "01/02/2024"},
            WHOLE | {"id": 3, "requester": {"email": "nobody"}},
            '{"subject":' + "[" * 5000,
            {"colour": "red"},
            "17",
            {"subject": "No id"},
            WHOLE | {"id": 4, "comments": "none"},
            WHOLE | {"id": 5},
        )
    )
    assert (outcome.failed, outcome.summary) == (True, "Tickets: 2 added.")
    for remark in [
        "line 1: The JSON is broken or cut off here.\n",
        "line 4 (id 2): “created_at” can't be “01/02/2024”",
        "line 5 (id 3): “nobody” is not an e-mail address.",
        "line 6: A record is nested more than 50 deep.",
        "line 7: It is not a ticket",
        "line 8: It is not a ticket",
        "line 9: It has no “id”.",
        "line 10 (id 4): “comments” can't be “none”",
    ]:
        assert remark in outcome.remarks


@pytest.mark.parametrize("indent", [None, 1])
def test_a_list_that_is_cut_off_gives_what_came_before(load, indent):
    outcome = load(json.dumps([WHOLE, WHOLE | {"id": 8}], indent=indent)[:-40])
    assert (outcome.failed, outcome.summary) == (True, "Tickets: 1 added.")
    assert "cut off here. The rest of the file was not read." in outcome.remarks


def test_an_endless_number_is_refused_and_what_came_before_is_kept(load):
    outcome = load(f'[{json.dumps(WHOLE)}, {{"id": {"9" * 5_000}}}]')
    assert (outcome.failed, outcome.summary) == (True, "Tickets: 1 added.")
    assert "A number has thousands of digits" in outcome.remarks


def test_the_size_limit_is_for_each_record_not_the_file(load, monkeypatch):
    monkeypatch.setattr(json_stream, "MAX_RECORD", 2000)
    monkeypatch.setattr(json_stream, "PIECE", 100)
    tickets = [WHOLE | {"id": n} for n in range(9)]
    outcome = load({"tickets": [*tickets, WHOLE | {"description": "a" * 2000}]})
    assert outcome.summary == "Tickets: 9 added."
    assert "A record is over the limit" in outcome.remarks


def test_articles_keep_their_address_and_who_may_read_them(load):
    zendesk = {"body": "<p>Text</p>", "draft": False, "html_url": "https://help.example/a"}
    articles = [
        zendesk | {"id": 1, "title": "Open"},
        zendesk | {"id": 2, "title": "Draft", "draft": True},
        zendesk | {"id": 3, "title": "Segment", "user_segment_id": 5},
        {"id": 4, "title": "Unknown", "body": "Text"},
        {"id": 5, "title": "Published", "description": "Text", "status": 2},
        {"id": 6, "title": "Unpublished", "description": "Text", "status": 1},
    ]
    options = ["--base-url", "https://b.example/articles"]
    for summary in ["Articles: 6 added.", "Articles: 6 already here."]:
        outcome = load({"articles": articles}, name="import_help", options=options)
        assert outcome.summary == summary
    assert dict(Article.objects.filter(public=True).values_list("title", "url")) == {
        "Open": "https://help.example/a",
        "Published": "https://b.example/articles/5",
    }


BO = {"id": 33, "name": "Bo Ek", "email": "bo@b.example", "role": "end-user"}
BOS = {"body": "Mine too", "created_at": AT[4]}
BOS_COMMENTS = [COMMENTS[0], BOS | {"author_id": 33, "public": True}]
BOS_CONVERSATION = BOS | {"user_id": 44, "private": False, "incoming": True}
BOS_CONVERSATION["from_email"] = "Bo Ek <bo@b.example>"


@pytest.mark.parametrize(
    "ticket",
    [
        ZENDESK | {"comments": BOS_COMMENTS, "email_cc_ids": [33]},
        ZENDESK | {"comments": BOS_COMMENTS, "collaborator_ids": [22, 33, 11]},
        ZENDESK | {"comments": BOS_COMMENTS, "collaborators": [MIA, BO]},
        ZENDESK | {"comments": BOS_COMMENTS, "email_ccs": [{"user_email": "Bo@b.example"}]},
        FRESHDESK
        | {"conversations": [BOS_CONVERSATION]}
        | {"cc_emails": ["'Bo Ek' <bo@b.example>", "support@kitebase.example", "not one"]},
        FRESHDESK
        | {"conversations": [BOS_CONVERSATION], "cc_email": {"cc_emails": ["bo@b.example"]}},
    ],
)
def test_those_in_copy_come_along_and_their_words_are_their_own(load, ticket):
    load([ticket], [ZOE, MIA, BO])
    imported = Ticket.objects.get()
    assert imported.participants == {"bo@b.example": "copied"}
    assert [str(each.writer) for each in imported.messages.all()] == ["Zoë Roy", "Bo Ek"]


def test_spam_that_is_asked_for_comes_in_as_spam(load):
    load([FRESHDESK | {"requester": ZOE, "spam": True}], options=["--status", "spam=closed"])
    assert Ticket.objects.get().spam


def test_separate_messages_follow_their_ticket_through_a_merge(load):
    load([FRESHDESK], [ZOE, AGENT], CONVERSATIONS[:1])
    kept = tickets.open_ticket(subject="Export", body="Again", customer_email="zoe@a.example")
    merges.merge(Ticket.objects.exclude(pk=kept.pk).get(), kept, by=User.objects.get())
    load([FRESHDESK], [ZOE, AGENT], CONVERSATIONS)
    assert thread() == [*THREAD[:2], ("customer", "Again", None), *THREAD[2:]]
