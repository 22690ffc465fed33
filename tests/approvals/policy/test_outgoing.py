import pytest

from approvals.policy.outgoing import Audience, check_outgoing

NOTE = "Traced to the certificate we rotated on 9 September. Omar is on +1 415 555 0142."
AUDIENCE = Audience(
    private={"the note": NOTE},
    public=["Call me on (212) 555-0188. My colleague is kim@elsewhere.example."],
    addresses=["dana@northwind.example"],
)


def found(text, audience=AUDIENCE):
    return [(f.kind, text[slice(*f.span)]) for f in check_outgoing(text, audience)]


def test_five_words_of_a_note_are_blocked_with_their_span_and_source():
    [finding] = check_outgoing("It was THE certificate, we rotated on Monday.", AUDIENCE)
    assert (finding.severity, finding.span, finding.source) == ("block", (7, 37), "the note")


def test_four_words_of_a_note_pass():
    assert found("It was the certificate we rotated.") == []


def test_a_long_copy_is_one_finding():
    copy = "Traced to the certificate we rotated on 9 September"
    assert found(f"Hi! {copy}.") == [("copied", copy)]


def test_words_that_the_customer_wrote_are_not_a_leak_even_if_a_note_quotes_them():
    words = "the export stops at row ten"
    assert found(f"Sorry that {words}.", Audience({"note": words}, public=[words])) == []


@pytest.mark.parametrize(
    "address", ["x@other.example", "kim@elsewhere.example", "é@bücher.example"]
)
def test_an_outside_address_is_blocked_even_if_the_customer_gave_it(address):
    assert found(f"Write to {address}.") == [("address", address)]


def test_the_customers_own_address_passes_in_any_case():
    assert found("We have you as Dana@Northwind.example.") == []


@pytest.mark.parametrize(
    "number",
    ["+1 415 555 0142", "(415) 555-0142", "415.555.0142", "020 7946 0958", "+49 30 901820"],
)
def test_someone_elses_phone_number_is_blocked(number):
    assert found(f"Ring {number} today.") == [("phone", number)]


@pytest.mark.parametrize(
    "text",
    [
        "We will ring you on +1 212 555 0188.",
        "Your order 1000234567 left on 2026-09-09 at 10:30.",
        "Version 2.14.1 costs $1,299.00, invoice 4471902.",
    ],
)
def test_their_own_number_dates_and_order_numbers_pass(text):
    assert found(text) == []
