"""History is cut only where the ticket holds it, and no typed word goes with it (G11)."""

import textwrap
from datetime import UTC, datetime
from random import Random

import pytest

from kitebase.desk import tickets
from kitebase.desk.mail import history, inbound
from kitebase.desk.mail.addresses import Person
from kitebase.desk.mail.attributions import Attributions
from kitebase.desk.mail.quotes import Earlier, new_text
from kitebase.desk.models import Mail, Message
from tests.support.letters import ANN, DESK, answer, compose

AT = datetime(2026, 10, 5, 9, 14, tzinfo=UTC)
KNOWN = Attributions([Person(DESK, "Support"), Person(ANN, "Ann Oak")], ["Locked out"], [AT])
ASKED = "Hello\nI can't sign in since Monday, and I need the invoices today.\nThanks, Ann"
BROWSER, VERSION = "Is it Firefox or Chrome?", "Which version do you run?"
RESET = "We have reset your password, and will refund 40.00 EUR within five working days."
REPLIED = f"Hi Ann,\n\n{RESET}\n\n{BROWSER}\n{VERSION}\n\nBest wishes,\nSupport"
ON = f"On Mon, 5 Oct 2026 at 09:14, Support <{DESK}> wrote:"
OUTLOOK = f"From: Support <{DESK}>\nSent: 5 October 2026 09:14\nTo: Ann Oak\nSubject: Locked out\n"


def cut(text, replied=REPLIED):
    return new_text(text, [Earlier(replied, by_team=True), Earlier(ASKED, by_team=False)], KNOWN)


def marked(text):
    return textwrap.indent(text, "> ", lambda line: True)


def wrapped(text, width):
    return "\n".join(textwrap.fill(line, width) for line in text.split("\n"))


QUOTED = marked(REPLIED)


@pytest.mark.parametrize(
    "text",
    [
        f"New\n\n{ON}\n{QUOTED}",
        f"{ON}\n{QUOTED}\n\nNew",
        f"New\n\n{ON}\n{marked(wrapped(REPLIED, 30))}",
        f"New\n\n{ON.replace(' wrote', chr(10) + 'wrote')}\n\n{QUOTED}",
        f"New\n\n{ON.replace('<', '<' + chr(10))}\n\n{QUOTED}",
        f"New\nAm 05.10.26 um 09:14 schrieb Support:\n{QUOTED}",
        f"New\n\nma 5.10.2026 klo 9.14 Support ({DESK}) kirjoitti:\n{QUOTED}",
        f"New\n\n在 2026年10月5日 09:14，Support 写道：\n{QUOTED}",
        f"New\n\nQuoting Support <{DESK}>:\n\n{QUOTED}",
        f"New\n\n{ON}\n\n{REPLIED}",
        f"New\n\n{OUTLOOK}\n{' '.join(REPLIED.split())}",
        f"New\n________________________________\n{OUTLOOK}\n{REPLIED}\n\n{ON}\n{marked(ASKED)}",
        f"New\n\n-----Original Message-----\n{OUTLOOK}\n{REPLIED}",
        f"New\n\n{QUOTED}",
        f"New\n\n{ON}\n> {BROWSER}",
        f"New\n{'-' * 50_000}\n{QUOTED}",
    ],
    ids=lambda text: text[:40],
)
def test_history_that_the_thread_holds_is_cut(text):
    assert cut(text) == "New"


@pytest.mark.parametrize(
    "text",
    [
        f"New\n\n{ON}\n> Something that the desk never wrote.",
        f"New\n\n{OUTLOOK}\nSomething that the desk never wrote.",
        "It prints:\n\n> error 500",
        "Please change my trip.\nFrom: Berlin\nTo: Paris\nDate: 5 October 2026, 09:14\nHello",
        'On 5 October 2026 at 14:20 your courier wrote:\n"Left with a neighbour."\n\nThanks, Ann',
        "It fails at\n    indented(code)\n\nThanks,\nAnn\n-- \nFern Ltd",
        ASKED,
        f"You promised this:\n> {RESET}",
        f"You said:\n{RESET}\nThat was a month ago.",
        f"{ON}\n> {BROWSER}\nChrome\n> {VERSION}\n12",
    ],
)
def test_what_the_thread_does_not_hold_or_is_not_quoted_is_kept(text):
    assert cut(text) == text


@pytest.mark.parametrize(
    "typed",
    [
        "Hello",
        "Thanks, Ann",
        ASKED,
        "Here is what you asked for:",
        "Order: 7710",
        "Delivery: 14 January 2027 09:40",
        f"E-mail: {ANN}",
        "New address: ann@oak.example",
        "Call Ann Oak on 14/01/2027 at 09:40:",
        "On 5 October 2026 at 09:14 Support promised me this, and nothing came of it:",
        ":)",
    ],
)
@pytest.mark.parametrize("quote", [QUOTED, f"{ON}\n{QUOTED}", f"{OUTLOOK}\n{REPLIED}"], ids=len)
def test_a_typed_line_that_touches_the_history_stays(typed, quote):
    assert cut(f"{typed}\n{quote}") == cut(f"{quote}\n{typed}") == typed


def test_words_on_the_line_of_an_attribution_keep_it():
    assert cut(f"Cancel it. {ON}\n{QUOTED}") == f"Cancel it. {ON}"


@pytest.mark.parametrize(
    ("old", "new"),
    [("40.00", "400.0"), ("40.00", "-40.00"), ("will refund", "refund"), ("five", "ten")],
)
def test_a_change_inside_a_quotation_stays_with_its_sentence(old, new):
    kept = cut(f"{ON}\n{marked(wrapped(REPLIED.replace(old, new), 50))}")
    assert RESET.replace(old, new) in " ".join(kept.replace(">", "").split())


def test_an_answer_keeps_its_question():
    answered = REPLIED.replace(VERSION, f"{VERSION}\n12")
    assert cut(f"{OUTLOOK}\n{answered}") == f"{VERSION}\n12"


@pytest.mark.parametrize("chosen", ["Red\nBlue\nGreen\nBlue", "Blue", "Red\nBlue ✓\nGreen"])
def test_a_choice_among_the_desks_own_lines_shows(chosen):
    kept = cut(f"{OUTLOOK}\nWhich one?\n{chosen}", replied="Which one?\nRed\nBlue\nGreen")
    assert "Blue" in kept


def test_a_gateways_warning_does_not_keep_the_quotation_under_it():
    warned = f"New\n\n{OUTLOOK}\nCAUTION: This mail came from outside."
    assert cut(f"{warned}\n\n{REPLIED}") == warned


@pytest.mark.parametrize(
    "link",
    [
        "<https://help.example/a>",
        "https://help.example/a<https://help.example/a>",
        "https://help.example/a\n<https://help.example/a/>",
        "https://help.example/a<https://gateway.example/s/Xy12>",
        "https://help.example/a (https://g.example/?url=https%3A%2F%2Fhelp.example%2Fa&data=05)",
        "https://gateway.example/v3/__https://help.example/a__;!!Xy$",
    ],
)
def test_a_link_is_the_same_however_it_is_rewritten(link):
    assert cut(f"New\n{ON}\nSee {link} now.", replied="See https://help.example/a now.") == "New"


def test_a_link_that_is_given_as_an_answer_stays():
    text = f"{ON}\n> Which page? (https://fern.example/a)"
    assert cut(text, replied="Which page?") == text


def test_a_script_without_spaces_may_be_wrapped_anywhere():
    replied = "十一月分の請求書をお送りしました。ご確認ください。"
    quote = f"{ON}\n{marked(wrapped(replied, 7))}"
    assert cut(f"はい\n{quote}", replied) == "はい"
    assert "十二月" in cut(quote.replace("一", "二"), replied)


STYLES = [
    lambda text: (ON, marked(text)),
    lambda text: (ON, marked(marked(text))),
    lambda text: ("Le 05/10/2026 à 09:14, Support a écrit\u00a0:", marked(text)),
    lambda text: (OUTLOOK, text),
    lambda text: (f"-----Original Message-----\n{OUTLOOK}", marked(text)),
    lambda text: (f"差出人: {DESK}\n\n日時: 2026年10月5日 9:14\n\n件名: Re: Locked out\n", text),
]
TYPED = ["Yes", "Chrome", "12", "Hello", "Thanks, Ann", "?", "👍", "はい", "Order: 7710", "See:"]
TYPED += ["From: Lisbon", "Date: 14 January 2027", "https://fern.example/a", "No, it was 45.00."]


@pytest.mark.parametrize("seed", range(3))
def test_no_typed_line_is_lost_and_pure_history_is_cut(seed):
    random = Random(seed)
    for _ in range(100):
        quotes = [
            random.choice(STYLES)(wrapped(t, random.randint(25, 90))) for t in (REPLIED, ASKED)
        ]
        lines = "\n".join(part for quote in quotes for part in quote).split("\n")
        assert cut("\n".join(lines)) == ""

        typed = random.sample(TYPED, random.randint(1, 4))
        for words in typed:
            at = random.randrange(len(lines))
            if random.random() < 0.3 and lines[at].endswith((".", "?", ",")):
                lines[at] += f" {words}"
            else:
                lines.insert(at + random.randint(0, 1), random.choice(["", "", "> "]) + words)
        text = "\n".join(lines)
        kept = cut(text)
        assert [words for words in typed if words not in kept] == [], repr(text)


@pytest.fixture
def ticket(desk):
    return tickets.open_ticket(
        subject="Locked out", body=ASKED, customer_email=ANN, customer_name="Ann Oak"
    )


def test_words_that_the_ticket_does_not_hold_reach_it_though_they_look_quoted(arrive):
    first = compose("Please refund my order 7710, which never came.\nIt cost 40 euros.")
    arrive(first, work=False)
    edited = compose(first.get_content().replace("40", "90"), Message_ID=first["Message-ID"])

    assert arrive(answer(first, "Any news?"), work=False).message.body == "Any news?"
    assert "90 euros" in arrive(answer(edited, "See below."), work=False).message.body


@pytest.mark.parametrize(
    ("kind", "automatic", "is_cut"),
    [
        ("reply", False, True),
        ("customer", False, True),
        ("note", False, False),
        ("customer", True, False),
    ],
)
def test_only_what_the_agent_is_always_shown_counts_as_held(ticket, kind, automatic, is_cut):
    ticket.messages.create(kind=kind, body=REPLIED, automatic=automatic)
    assert history.without_history(QUOTED, ticket) == ("" if is_cut else QUOTED)


def test_what_an_older_version_cut_from_a_mail_does_not_count_as_held(desk):
    mail, _ = inbound.receive(bytes(compose("See below.")), Mail.Road.IMPORT)
    Mail.objects.update(full_text=f"See below.\n{REPLIED}")
    assert history.without_history(QUOTED, mail.message.ticket) == QUOTED


@pytest.mark.parametrize(("limit", "value"), [("MOST_MESSAGES", 1), ("MOST_CHARACTERS", 200)])
def test_a_long_thread_is_read_newest_first_and_older_history_stays(
    ticket, monkeypatch, limit, value
):
    monkeypatch.setattr(history, limit, value)
    tickets.add_message(ticket, Message.Kind.REPLY, REPLIED)
    older = f"{ON}\n{marked(ASKED)}"
    assert history.without_history(f"{ON}\n{QUOTED}\n{older}", ticket) == older


@pytest.mark.parametrize("style", STYLES[:4:3], ids=["marked", "unmarked"])
def test_a_long_exchange_of_stock_phrases_never_piles_up(ticket, style):
    text = ASKED
    for turn in range(12):
        replied = REPLIED.replace("40.00", f"{turn}.00")
        tickets.add_message(ticket, Message.Kind.REPLY, replied)
        typed = f"Hello\n{['Yes', 'No', f'It is {turn}.'][turn % 3]}\nThanks, Ann"
        text = "\n\n".join([typed, *style("\n\n".join([replied, *style(text)]))])

        assert history.without_history(text, ticket) == typed
        tickets.add_message(ticket, Message.Kind.CUSTOMER, typed)
