from kitebase.desk.mail import inbound
from kitebase.desk.models import Mail
from tests.support import letters, wrapped
from tests.support.damage import damaged_bytes, outcomes


def mails():
    first = letters.compose(sender="Zoë Roy <zoe@a.example>", Message_ID="<1@a.example>")
    reply = letters.answer(first, Date="Mon, 5 Oct 2026 09:14:00 +0200", Message_ID="<2@a.example>")
    reply.add_alternative("<p>Caf&eacute;</p><blockquote>Old</blockquote>", subtype="html")
    reply.add_attachment(b"%PDF", "application", "pdf", filename="Reçu.pdf")
    reply.add_attachment(first)
    pasted = letters.compose("Enable HTML.", Message_ID="<3@a.example>")
    html = '<p style="white-space: pre">Look\nhere <img src="data:image/gif;base64,R0lGODlh">'
    pasted.add_alternative(html, subtype="html", charset="koi8-r", cte="8bit")
    pasted.add_attachment(wrapped.winmail(files=[("a.txt", b"a")]), "application", "ms-tnef")
    relayed = letters.compose(
        "FYI\n\n> From: Oak, Ann [mailto:ann@a.example]\n> To: b@a.example\n"
        "> Subject: Hi\n>\n> Old",
        sender="\"'Zoë' via Help\" <help@a.example>",
        subject="[EXT] Fwd: Hi",
        Message_ID="<4@a.example>",
        Reply_To="Zoë Roy <zoe@a.example>",
        Cc='Team: "Oak, Ann" <ann@a.example>, b@a.example (B);',
        List_Id="Help <help.a.example>",
        Authentication_Results="mx.google.com; dmarc=pass (p=NONE) header.from=a.example",
    )
    for number, part in enumerate([*reply.walk(), *pasted.walk()]):
        if part.get_content_maintype() == "multipart":
            part.set_boundary(f"boundary{number}")
    return [bytes(first), bytes(reply), bytes(pasted), letters.report(first), bytes(relayed)]


def test_a_damaged_mail_is_filed_or_set_aside_with_its_cause(desk):
    sound = mails()

    def attempt(random):
        raw = damaged_bytes(random, random.choice(sound))
        mail, _ = inbound.receive(raw, Mail.Road.WEBHOOK)
        assert "The log has the details" not in mail.problem, raw
        return mail.state

    assert outcomes(attempt).keys() == {Mail.State.FILED, Mail.State.SET_ASIDE}
