from email.headerregistry import Address

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kitebase.desk.mail.address_lists import MOST_PEOPLE, people_in, reachable_in
from kitebase.desk.mail.addresses import Person, is_no_reply, is_the_desks, why_not_to

FINN = "finn@roe.example"


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("Roe, Finn <finn@roe.example>", "Roe, Finn"),
        ("finn@old.example <finn@roe.example>", ""),
        ("Finn Roe finn@roe.example", "Finn Roe"),
        ("Finn [Sales] <finn@roe.example>", "Finn [Sales]"),
        ('"Finn Roe <finn@roe.example>', "Finn Roe"),
        ('"Finn Roe <finn@roe.example>"', "Finn Roe"),
        ("Finn Roe <finn@roe.example", "Finn Roe"),
        ("=?utf-8?q?Finn_R=C3=B8e_=3Cfinn=40roe=2Eexample=3E?=", "Finn Røe"),
        (
            "=?utf-8?q?Finn_R?=\r\n =?utf-8?q?=C3=B8e?= [Sales] <finn@roe.example>",
            "Finn Røe [Sales]",
        ),
        ("Finn <mailto:finn@roe.example>", "Finn"),
        ("mailto:finn@roe.example?subject=Hi", ""),
        ("Finn [mailto:finn@roe.example]", "Finn"),
        ("Finn <finn@roe.example<mailto:finn@roe.example>>", "Finn"),
        ("Finn (finn@roe.example)", "Finn"),
        ("'finn@roe.example'", ""),
        ("Sales: Finn <FINN@roe.example>;", "Finn"),
        ("a=?utf-8?q?eve@x.example,?= <finn@roe.example>", "a eve@x.example,"),
    ],
)
def test_an_address_is_read_however_it_is_written(line, name):
    assert people_in(line) == [Person(FINN, name)]


@settings(max_examples=150, deadline=None)
@given(
    st.lists(st.sampled_from([*'<>,;:"()\\ ', "eve@x.example", "<eve@x.example>", "[mailto:"])),
    st.sampled_from(["", "[Sales] ", "a"]),
)
def test_no_quoted_or_encoded_name_chooses_the_address(pieces, fault):
    name = "".join(pieces)
    quoted = str(Address(f"{name}.", addr_spec=FINN))
    encoded = "".join(f"={byte:02X}" for byte in name.encode())
    words = [f"=?utf-8?q?{each}?= <{FINN}>" for each in (encoded, name.replace(" ", "_"))]
    for line in (quoted, *words):
        assert [person.address for person in people_in(fault + line)] == [FINN]


@pytest.mark.parametrize(
    "line",
    ['"eve@x.example" <root>', "=?utf-8?q?eve=40x.example?= <>", "<=?utf-8?q?eve?=@x.example>"],
)
def test_a_name_does_not_stand_in_for_an_address_that_is_faulty(line):
    assert reachable_in(line) == []


def test_a_list_gives_each_address_once_and_only_so_many():
    line = "Roe, Finn <finn@roe.example>; nobody:;, a@b, Bo <bo@x.example>,, FINN@roe.example"
    assert reachable_in(line) == [Person(FINN, "Roe, Finn"), Person("bo@x.example", "Bo")]
    many = [f"a{number}@x.example" for number in range(2 * MOST_PEOPLE)]
    assert people_in(", ".join(many)) == [Person(each) for each in many[:MOST_PEOPLE]]


@pytest.mark.parametrize(
    "name",
    ["noreply", "No-Reply+7", "do_not_reply", "shop-noreply", "nepasrepondre", "keine-antwort"],
)
def test_a_no_reply_address_is_known(name):
    assert is_no_reply(f"{name}@shop.example")


@pytest.mark.parametrize("name", ["bruno.reply", "reply", "mailer-daemon", "noreplying"])
def test_other_addresses_are_read_by_someone(name):
    assert not is_no_reply(f"{name}@noreply.example")


@pytest.mark.parametrize("domain", ["bücher.example", "xn--bcher-kva.example"])
def test_a_domain_is_the_same_in_either_spelling(settings, domain):
    settings.DEFAULT_FROM_EMAIL, settings.MAIL_ONLY_TO = f"Help <help@{domain}>", [domain]
    for address in ("Help@bücher.example", "help+7@xn--bcher-kva.example"):
        assert is_the_desks(address)
        assert not why_not_to(address)
    assert not is_the_desks("helper@bücher.example")
    assert not is_the_desks("help@bucher.example")
    assert why_not_to("help@bucher.example")
