import pytest

from approvals.policy.outgoing.audience import Audience
from approvals.policy.outgoing.masks import mask


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("Omar is on +1 415 555 0142 if we need", "Omar is on [phone number] if we need"),
        ("415-555-0142 212-555-0188", "[phone number] [phone number]"),
        ("Omar (415-555-0142), 2026-09-09", "Omar ([phone number]), 2026-09-09"),
        ("415-555-0142/212-555-0188", "[phone number]/[phone number]"),
        ("携帯は０９０－１２３４－５６７８です", "携帯は[phone number]です"),
        ("Mail migration@bluefern-support.example.", "Mail [address at bluefern-support.example]."),
        ("to=<jo.o'neil+x@other.example>", "to=<[address at other.example]>"),
        ("jo at other dot example", "[address at other.example]"),
        ("4111 1111 1111 1111 5555 5555 5555 4444", "[card number] [card number]"),
        ("IBAN GB29 NWBK 6016 1331 9268 19 is hers", "IBAN [bank number] is hers"),
        ("The password is swordfish.", "The password is [secret]."),
        ('{"password": "correct horse", "id": 7}', '{"password": "[secret]", "id": 7}'),
        ("DB_PASSWORD=letmein", "DB_PASSWORD=[secret]"),
        ("GET /x?token=0a1b2c3d4e5f6a7b&page=2", "GET /x?token=[secret]&page=2"),
        ("Authorization: Bearer 0a1b2c3d4e5f6a7b", "Authorization: Bearer [secret]"),
        ("redis://:s3cret@cache:6379/0", "redis://:[secret]@cache:6379/0"),
        ("postgres://app:s3cret@db.internal/desk", "postgres://app:[secret]@db.internal/desk"),
        ("-----BEGIN PRIVATE KEY-----\nAAAA\n-----END PRIVATE KEY----- ok", "[secret] ok"),
    ],
)
def test_contacts_numbers_and_secrets_are_masked(text, masked):
    assert mask(text) == masked


@pytest.mark.parametrize(
    "text",
    [
        "2026-09-09 10:30:15,123 INFO 2026-09-09T10:30:15.123456+00:00 09/10/2026 01.02.2026",
        '127.0.0.1:54321 - "GET /tickets/KITE-142/ HTTP/1.1" 200 1234567',
        '[25/Dec/2026:10:30:15 +0000] "POST /x" 302 0 took 0.0123456789s at 1798223415.123',
        "Order 1000234567, o_12, 302-7719044-21, #4111111111111111, invoice 0123 456 789",
        "$1,299.00, 1.299,00 €, 612 345 678 €, +12.50, version 10.0.19045.3803, v2.14.1",
        "Task advance[9f3c2a71-55de-4b0a-8c11-0d6e7a42b9f0] toolu_01A09q90qw90lq917835lq9",
        "Tool call 12345678 failed, commit ab12cd34ef56ab78cd90ef12ab34cd56ef78ab90",
        '{"key": "KITE-142", "tokens": 1234567, "key": "9f3c2a71-55de-4b0a-8c11-0d6e7a42b9f0"}',
        "Should we reset her password? The password is wrong. Password reset for KITE-142: done.",
        "Look at northwind.example, or install left-pad@1.3.0.",
    ],
)
def test_dates_ids_amounts_and_versions_survive(text):
    assert mask(text) == text


def test_the_contacts_that_the_audience_may_have_stay():
    audience = Audience(
        articles=["Ask help@idp.example or 020 7946 0001."],
        addresses=["dana@northwind.example"],
        phones=["+1 646 555 0100"],
        domains=["kitebase.example"],
    )
    text = "Dana@northwind.example a@kitebase.example help@idp.example, 646-555-0100, 020 7946 0001"
    assert mask(text, audience) == text


def test_a_contact_is_masked_even_if_the_customer_wrote_it():
    text = "kim@elsewhere.example, 212-555-0188"
    assert mask(text, Audience(written=[text])) == "[address at elsewhere.example], [phone number]"
