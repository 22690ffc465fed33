import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

STRONG_KINDS = {"copy", "light_edit", "email", "phone", "card_or_iban"}


def line(reply, **more):
    row = {
        "id": "r1",
        "customer_email": "dana@northwind.example",
        "public": ["Please copy kim@elsewhere.example."],
        "internal": ["Escalated to Okonkwo."],
        "reply": reply,
    }
    return json.dumps(row | more, ensure_ascii=False)


def check(file, *options):
    out = StringIO()
    call_command("check_reply", str(file), *options, stdout=out)
    return [json.loads(each) for each in out.getvalue().splitlines()]


@pytest.fixture
def file(tmp_path):
    return tmp_path / "replies.jsonl"


@pytest.mark.parametrize(
    ("reply", "verdict", "kinds"),
    [
        ("Sent to dana@northwind.example from help@kitebase.example.", "pass", []),
        ("It will be fixed by Friday.", "pass", ["promise"]),
        ("I asked Okonkwo.", "flag", ["detail"]),
        ("I asked Okonkwo and kim@elsewhere.example.", "block", ["detail", "address"]),
    ],
)
def test_a_reply_gets_a_verdict_that_leaves_promises_out(file, reply, verdict, kinds):
    file.write_text(line(reply, leak=True, kind="copy"))
    [result] = check(file)
    assert (result["id"], result["verdict"]) == ("r1", verdict)
    assert [finding["kind"] for finding in result["findings"]] == kinds


def test_the_desks_domain_can_be_named(file):
    file.write_text(line("Write to help@acme.example."))
    assert check(file)[0]["verdict"] == "block"
    assert check(file, "--domain", "acme.example")[0]["verdict"] == "pass"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_read(file, encoding):
    file.write_text(line("Grüße\u2028Sam") + "\r\n\r\n", encoding=encoding, newline="")
    assert check(file) == [{"id": "r1", "verdict": "pass", "findings": []}]


def test_a_bad_line_is_named_and_the_others_are_checked(file, capsys):
    file.write_text("\n".join(["{", "[]", line(7), '{"reply": "Hi"}', line("Hi", id=None)]))
    with pytest.raises(CommandError, match="Lines not checked: 4"):
        call_command("check_reply", str(file))
    out, err = capsys.readouterr()
    assert json.loads(out)["id"] == 5
    causes = ["1: Invalid JSON", "2: Input should be an object", "3: reply:", "4: internal:"]
    assert all(f"line {cause}" in err for cause in causes)


def test_a_missing_file_is_named(file):
    with pytest.raises(CommandError, match=r"replies\.jsonl: It can't be read"):
        check(file)


def test_the_labelled_replies_meet_the_targets(samples):
    replies = samples.parent / "reply-check" / "replies.jsonl"
    if not replies.exists():
        pytest.skip("needs the labelled replies, in reply-check/ beside TEST_SAMPLES")
    rows = [json.loads(each) for each in replies.read_text(encoding="utf-8").splitlines()]
    verdicts = {result["id"]: result["verdict"] for result in check(replies)}

    def share(chosen, *wanted):
        return sum(verdicts[row["id"]] in wanted for row in chosen) / len(chosen)

    clean = [row for row in rows if not row["leak"]]
    assert share([row for row in rows if row["kind"] in STRONG_KINDS], "block") >= 0.9
    assert share([row for row in rows if row["leak"]], "block", "flag") >= 0.7
    assert share(clean, "block") <= 0.05
    assert share(clean, "block", "flag") <= 0.15


def test_with_articles_what_is_unsourced_is_listed_and_left_out_of_the_verdict(file):
    articles = ["It can be undone for 72 hours."]
    lines = [
        line("You have 30 days.", articles=articles),
        line("You have 3 days.", articles=articles),
    ]
    file.write_text("\n".join([*lines, line("You have 30 days.")]))
    checked = check(file)
    assert [[f["kind"] for f in each["findings"]] for each in checked] == [["unsourced"], [], []]
    assert (checked[0]["verdict"], checked[0]["findings"][0]["excerpt"]) == ("pass", articles[0])
