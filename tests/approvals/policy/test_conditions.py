import pytest

from approvals.policy.conditions import Kind, Name, fault_in, holds

DANA = "dana@northwind.example"
VALUES = {"customer_email": DANA, "cc_email": "Dana@NORTHWIND.example", "company": "Northwind"}
ENDLESS = "(a|aa)+$"


@pytest.mark.parametrize(
    "condition",
    [
        "customer_email == 'Dana@Northwind.example'",
        "'Dana@Northwind.example' == customer_email",
        "not customer_email != 'Dana@Northwind.example'",
        "customer_email in ['Ann@Fern.example', 'Dana@Northwind.example']",
        "not customer_email not in {'DANA@NORTHWIND.EXAMPLE'}",
        "'@Northwind.' in customer_email",
        "customer_email.ends_with('@Northwind.example')",
        "customer_email.starts_with('Dana@')",
        "$any([customer_email.ends_with(each) for each in ['@Fern.example', 'WIND.example']])",
        "$split(customer_email, '@')[1] == 'Northwind.example'",
        "customer_email[:4] == 'Dana'",
        "customer_email.as_upper == 'DANA@NORTHWIND.EXAMPLE'",
        "{'Dana@Northwind.example': 'VIP'}[customer_email] == 'VIP'",
        "customer_email =~ 'Dana@' and customer_email =~~ '@Northwind'",
        "not (customer_email !~ 'Dana@' or customer_email !~~ '@Northwind')",
        "customer_email == cc_email",
    ],
)
def test_an_address_compares_in_any_case(condition):
    assert holds(condition, VALUES) is True
    assert not holds(condition, VALUES | {"customer_email": "omar@blue.example"})


@pytest.mark.parametrize(
    "condition",
    [
        "company == 'northwind'",
        "company in ['northwind']",
        "company.ends_with('WIND')",
        "company =~ 'north'",
        "customer_email == 'Dana@Northwind.example' and company == 'northwind'",
        "(customer_email == 'Dana@Northwind.example' ? company : '') == 'northwind'",
        "{'Dana@Northwind.example': 'VIP'}[customer_email] == 'vip'",
    ],
)
def test_other_text_compares_as_it_is_written(condition):
    assert holds(condition, VALUES) is False


def test_a_pattern_keeps_its_groups_and_its_looks_around():
    assert holds("company =~ '(?i)(n.rth)(?!ern)' and $re_groups[0] == 'North'", VALUES) is True


@pytest.mark.parametrize(
    ("pattern", "fits", "other"),
    [
        ("Dear {s}", "Dear {s}", "Dear Bob"),
        ("{email}|{id}", "Write to {email}", "Write to us"),
        ("[[:digit:]]", "d]", "5"),
        (r"\{a{2}b{,1}\N{EURO SIGN}", "{aa€", "{a€"),
    ],
)
@pytest.mark.filterwarnings("ignore:Possible nested set")
def test_a_pattern_means_what_it_does_to_python(pattern, fits, other):
    answers = [holds("message =~~ p", {"message": text, "p": pattern}) for text in (fits, other)]
    assert answers == [True, False]


def test_a_pattern_that_python_would_never_finish_gets_its_answer():
    message = "Hi Dana, we have found the cause of the trouble and will write again soon."
    assert holds("message =~ '([A-Za-z,.]+ ?)+refund'", {"message": message}) is False


@pytest.mark.parametrize("test", [f"=~ '{ENDLESS}'", f"!~~ '{ENDLESS}'", "=~~ pattern"])
def test_a_pattern_that_runs_out_of_time_gives_no_answer(test):
    assert holds(f"message {test}", {"message": "a" * 99 + "!", "pattern": ENDLESS}) is None


@pytest.mark.parametrize(
    ("condition", "fault"),
    [
        (f"'{'a' * 99}!' =~ '{ENDLESS}'", "runs past the limit of 0.1 seconds"),
        ("message =~ 'b|(a{300}){300}'", "more than 50,000 characters"),
        (f"message =~ '{'(' * 16}a{')+' * 16}'", "more than 50,000 characters"),
        ("message =~ '(a'", "Its pattern can't be used: missing )"),
    ],
)
def test_a_pattern_that_could_never_be_used_is_refused(condition, fault):
    assert fault in fault_in(condition, {"message": Name(Kind.TEXT)})


def test_a_pattern_may_count_to_the_length_of_a_reply():
    assert fault_in("message =~ '.{20000}|[0-9]{4,99999}'", {"message": Name(Kind.TEXT)}) == ""
