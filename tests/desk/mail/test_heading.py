import pytest

from kitebase.desk.mail.addresses import Person
from kitebase.desk.mail.reader import read_heading
from tests.support.letters import ANN, DESK

FORM, GROUP = "form@shop.example", "help@kitebase.example"
PASSED = "dmarc=pass (p=REJECT) header.from=fern.example"


def heading_of(*headers, sender=ANN):
    return read_heading("\n".join([*headers, f"From: {sender}" if sender else "X: y", ""]).encode())


def test_recipients_are_valid_addresses_in_order():
    heading = heading_of(f"To: B@x.example, nobody, {DESK}", "Cc: c@x.example", "Cc: d@x.example")
    assert (heading.to, heading.cc) == (["b@x.example", DESK], ["c@x.example", "d@x.example"])


def test_it_came_by_each_mailbox_and_list_but_not_by_its_sender():
    heading = heading_of(
        f"Delivered-To: {DESK}",
        f"Delivered-To: {ANN}",
        "X-Forwarded-For: a@x.example b@x.example",
        f"Mailing-List: list {GROUP}; contact owner@kitebase.example",
        "List-Id: Care <customer.care.x.example>",
        "To: customer.care@x.example",
    )
    assert heading.came_by == {DESK, "a@x.example", "b@x.example", GROUP, "customer.care@x.example"}
    assert not heading.is_from_a_list


@pytest.mark.parametrize("header", ["Reply-To", "X-Original-From"])
@pytest.mark.parametrize(
    ("named", "person"),
    [
        (f"Ann Oak <{ANN}>", Person(ANN, "Ann Oak")),
        (FORM.upper(), None),
        ("support+form@kitebase.example", None),
        ("no-reply@fern.example", None),
        (GROUP, None),
        ("ann", None),
    ],
)
def test_only_someone_else_is_named(header, named, person):
    heading = heading_of(f"{header}: {named}", f"X-Original-To: {GROUP}", sender=FORM)
    assert (heading.reply_to if header == "Reply-To" else heading.original) == person


def test_a_sender_who_wants_answers_too_names_no_one_else():
    assert heading_of(f"Reply-To: bo@x.example, {ANN}").reply_to is None


def test_a_group_gives_its_author():
    heading = heading_of(
        f"X-Original-Sender: {ANN}",
        f"X-Original-From: Ann Oak <{ANN}>",
        f"List-Post: <https://groups.example/post>, <mailto:{GROUP}>",
        sender=f"\"'Ann Oak' via Help\" <{GROUP}>",
    )
    assert (heading.is_from_a_list, heading.came_by) == (True, {GROUP})
    assert heading.original == Person(ANN, "Ann Oak")


@pytest.mark.parametrize("header", ["Sender", "Reply-To"])
def test_without_from_the_sender_is_found_but_never_authenticated(settings, header):
    settings.MAIL_PROVIDER = "google"
    results = f"Authentication-Results: mx.google.com; {PASSED}"
    heading = heading_of(results, f"{header}: {ANN}", sender=None)
    assert (heading.sender, heading.reply_to, heading.authentication) == (ANN, None, "none")


@pytest.mark.parametrize(
    ("header", "is_spam"),
    [
        ("X-Spam-Flag: NO\nX-Spam-Flag: YES", True),
        ("X-Spam-Status: Yes, score=14.2", True),
        ("X-Spam-Status: No, tests=BAYES_00", False),
        ("X-Spamd-Result: default: True [15.00 / 15.00]", True),
        ("X-Gm-Phishy: 1", True),
        ("X-Gm-Spam: 0", False),
        ("X-MS-Exchange-Organization-SCL: -1", False),
        ("X-Forefront-Antispam-Report:\n CIP:192.0.2.1;SCL:5;SRV:;DIR:INB;", True),
        ("X-Forefront-Antispam-Report: SCL:1;CAT:SPOOF;", True),
        ("X-Forefront-Antispam-Report: SCL:1;SFV:NSPM;CAT:NONE;", False),
        ("X-Forefront-Antispam-Report: SCL:5;SFV:SPM;DIR:OUT;", False),
    ],
)
def test_a_providers_flag_marks_spam(header, is_spam):
    assert heading_of(header).is_spam == is_spam


MICROSOFT = (
    "spf=pass (sender IP is 192.0.2.1)\n smtp.mailfrom=fern.example; kitebase.example; dkim=none "
    "header.d=none;kitebase.example; dmarc={} action=none header.from=fern.example;compauth={}"
)


@pytest.mark.parametrize(
    ("provider", "results", "found"),
    [
        ("google", f"mx.google.com;\n dkim=pass header.b=a/b=; {PASSED}", "pass"),
        ("mx.x.example", 'MX.x.example 1; DMARC = Pass header.from="fern.example"', "pass"),
        ("microsoft", MICROSOFT.format("pass", "pass"), "pass"),
        ("microsoft", MICROSOFT.format("bestguesspass", "pass"), "none"),
        ("microsoft", MICROSOFT.format("none", "fail reason=001"), "fail"),
        ("google", "mx.google.com; dmarc=fail header.from=fern.example", "fail"),
        ("", f"mx.google.com; {PASSED}", "none"),
        ("", MICROSOFT.format("pass", "pass"), "none"),
        ("google", MICROSOFT.format("pass", "pass"), "none"),
        ("microsoft", f"mx.google.com; {PASSED}", "none"),
        ("google", f"mx.google.com.x.example; {PASSED}", "none"),
        ("google", f"mx.google.com; {PASSED}.x.example", "none"),
        ("google", f"mx.google.com; none\nAuthentication-Results: mx.google.com; {PASSED}", "none"),
        ("google", f"x.example; none\nAuthentication-Results: mx.google.com; {PASSED}", "none"),
        ("google", f"mx.google.com; arc=pass (i=1 (a); {PASSED} )", "none"),
        ("google", f'mx.google.com; spf=pass smtp.mailfrom="a\\"; {PASSED} "@x.example', "none"),
        ("google", f'mx.google.com; spf=pass (domain of "); {PASSED} ("@x.example)', "none"),
        ("google", f"mx.google.com; spf=none smtp.helo=a; {PASSED}; dmarc=none", "none"),
        ("google", f"mx.google.com; spf=pass (a; dmarc=fail); {PASSED}", "pass"),
        ("google", 'mx.google.com; spf=pass (domain of a"@x.example); dmarc=fail', "fail"),
    ],
)
def test_only_the_providers_own_topmost_words_authenticate(settings, provider, results, found):
    settings.MAIL_PROVIDER = provider
    assert heading_of(f"Authentication-Results: {results}").authentication == found
