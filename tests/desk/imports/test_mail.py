import mailbox
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from kitebase.desk.models import Mail, Ticket
from tests.support.letters import DESK, answer, compose


@pytest.fixture
def thread():
    question = compose(Date="Mon, 5 Oct 2020 09:00:00 +0200")
    ours = answer(question, "Try again.", sender=DESK, Date="Mon, 5 Oct 2020 08:00:00 +0000")
    return [question, ours, answer(ours, Date="Tue, 6 Oct 2020 09:00:00 -0000")]


def save_as_files(path, mails):
    path.mkdir()
    for number, mail in enumerate(mails):
        (path / f"{number}.EML").write_bytes(bytes(mail))
    (path / "notes.txt").write_text("Not a mail.")


def save_in(kind):
    def save(path, mails):
        box = kind(path)
        for mail in mails:
            box.add(bytes(mail).replace(b"\r\n", b"\n"))
        box.close()

    return save


@pytest.mark.parametrize("save", [save_as_files, save_in(mailbox.mbox), save_in(mailbox.Maildir)])
def test_an_archive_in_any_order_gives_one_thread_once(tmp_path, thread, queue, later, save):
    save(tmp_path / "archive", thread[::-1])
    out = StringIO()
    for _ in range(2):
        call_command("import_mail", tmp_path / "archive", stdout=out)
    later()

    assert out.getvalue() == "Mails: 3 added.\nMails: 3 already here.\n"
    ticket = Ticket.objects.get()
    assert ticket.created_at.isoformat() == "2020-10-05T07:00:00+00:00"
    assert [(message.kind, message.body) for message in ticket.conversation()] == [
        ("customer", "I can't sign in."),
        ("reply", "Try again."),
        ("customer", "It still fails."),
    ]
    assert set(Mail.objects.values_list("draft", flat=True)) == {"none"}


def test_each_bad_file_is_named_and_the_rest_come_in(tmp_path, queue, settings):
    settings.MAX_MAIL_SIZE = 2**20
    files = {"a": b"Not a mail", "b": b"", "c": b"x" * 2**21, "d": bytes(compose())}
    for name, content in files.items():
        (tmp_path / f"{name}.eml").write_bytes(content)
    (tmp_path / "none").mkdir()
    errors = StringIO()

    with pytest.raises(CommandError, match="5 refused"):
        call_command("import_mail", tmp_path, tmp_path / "none", tmp_path / "gone", stderr=errors)

    for remark in (
        "a.eml: It has no From header",
        "b.eml: It is empty.",
        "c.eml: It is over the limit of 1 MiB.",
        "none: It holds no .eml",
        "gone: It can't be read",
    ):
        assert remark in errors.getvalue()
    assert Ticket.objects.count() == 1
