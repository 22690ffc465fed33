import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kitebase.desk.mail.addresses import Person
from kitebase.desk.mail.forwards import MOST_FORWARDS
from kitebase.desk.mail.reader import read
from tests.support.letters import ANN, DESK, compose

SAM = "sam@kitebase.example"
RULE = "---------- Forwarded message ---------"


def block(sender=f"Ann Oak <{ANN}>", subject="Locked out"):
    return f"From: {sender}\nDate: 5 October 2026 09:14\nSubject: {subject}\nTo: {SAM}\n"


def forward_in(text, subject="Fwd: Locked out", files=(), **headers):
    mail = compose(text, sender=SAM, subject=subject, **headers)
    for file in files:
        mail.add_attachment(file)
    return read(bytes(mail)).forward


def chain(forward):
    return [forward.sender.address, *chain(forward.inner)] if forward else []


@pytest.mark.parametrize(("subject", "rule"), [("FW: Hi", ""), ("For you", RULE), ("Re: Hi", RULE)])
def test_a_prefix_or_a_rule_makes_a_forward(subject, rule):
    found = forward_in(f"Yours.\n\n{rule}\n{block()}\nHelp!", subject, files=["A log"])
    assert (found.sender, found.subject) == (Person(ANN, "Ann Oak"), "Locked out")
    assert (found.comment, found.text, found.recipients) == ("Yours.", "Help!", [SAM])
    assert [file.content.strip() for file in found.files] == [b"A log"]


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("RE: Hi", f"Done.\n\n-----Original Message-----\n{block()}\nOld"),
        ("RE: FW: Hi", f"Done.\n\n{block()}\nFYI\n\n{RULE}\n{block()}\nOld"),
        ("Re: Fwd: Hi", f"Done.\n\nBo wrote:\n> {RULE}\n" + block().replace("From", "> From")),
        ("VS: Hi", f"Valmis.\n\n{block()}\nOld"),
        ("Hi", f"I got this:\n\n{block()}\nOld"),
        ("Fwd: Trip", "From: Berlin\nTo: Paris\nDate: 5 October 2026 09:14"),
        ("Fwd: Trip", f"Name: Ann\nEmail: {ANN}\nPhone: 555 0100"),
        ("Fwd: Hi", f"{block('Bo Holm')}\nHelp!\n\n{block()}\nOld"),
    ],
)
def test_history_a_journey_or_a_sender_with_no_address_is_no_forward(subject, text):
    assert forward_in(text, subject, To=ANN, Cc=DESK) is None


def test_the_originals_history_stays_in_its_text():
    text = f"Still broken.\n\n{block(SAM)}\nTry now."
    found = forward_in(f"{block(subject='RE: Locked out')}\n{text}")
    assert (found.text, found.inner) == (text, None)


def test_what_is_typed_under_a_quoted_forward_is_the_forwarders():
    quoted = "".join(f"> {line}\n" for line in f"{block()}\nHelp!".split("\n"))
    found = forward_in(f"Yours.\n\nBegin forwarded message:\n\n{quoted}\nDon't refund her.")
    assert (found.text, found.comment) == ("Help!", "Yours.\n\nDon't refund her.")


def test_forwards_of_forwards_are_followed_only_so_far():
    passed_on = f"FYI\n{block(SAM, 'Fwd: Locked out')}\n"
    assert chain(forward_in(f"{passed_on}Look\n{block()}\nHelp!")) == [SAM, ANN]
    assert chain(forward_in(passed_on * 50)) == [SAM] * MOST_FORWARDS


@settings(max_examples=60, deadline=None)
@given(
    *[
        st.lists(
            st.sampled_from(
                ["", "w#", "Order: w#", "To: w#", "Subject: w#", "w#@x.example", "-- w# --"]
            )
        )
    ]
    * 2
)
def test_no_typed_word_is_lost(above, below):
    lines = [line.replace("#", f"{n}w") for n, line in enumerate([*above, block().strip(), *below])]
    found = forward_in("\n".join(lines))
    for number, line in enumerate(lines):
        if (word := f"w{number}w") in line:
            assert word in (found.comment if number < len(above) else found.text)


def test_one_attached_mail_is_a_forward_with_all_of_the_files():
    form = compose("Help!", sender="form@shop.example", Reply_To=ANN, Cc="bo@x.example")
    form.add_attachment("Theirs")
    found = forward_in("Yours.", "Look", files=[form, "Mine"])
    assert (found.sender, found.reply_to) == (Person("form@shop.example"), Person(ANN))
    assert (found.subject, found.recipients) == ("Locked out", [DESK, "bo@x.example"])
    assert (found.comment, found.text) == ("Yours.", "Help!")
    assert [file.content.strip() for file in found.files] == [b"Theirs", b"Mine"]


def test_an_eml_file_may_hold_a_forward_in_its_turn():
    passed_on = compose(f"{block()}\nHelp!", sender="bo@kitebase.example", subject="Fw: Hi")
    mail = compose("", sender=SAM)
    mail.add_attachment(bytes(passed_on), "application", "octet-stream", filename="Hi.EML")
    assert chain(read(bytes(mail)).forward) == ["bo@kitebase.example", ANN]


@pytest.mark.parametrize("mails", [[compose(), compose()], [compose(sender=None)]])
def test_two_attached_mails_or_an_unreadable_one_are_only_files(mails):
    assert forward_in("Yours.", files=mails) is None
