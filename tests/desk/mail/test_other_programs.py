"""Mail in the forms that other programs and languages give it. All of the people are invented."""

import pytest

from kitebase.desk.mail.addresses import Person
from kitebase.desk.mail.reader import read

SAM = "From: Sam Rivera <sam@kitebase.example>\nTo: support@kitebase.example\n"
ANSWERS = "In-Reply-To: <1@kitebase.example>\n"


def letter_of(headers, text="Hello", kind="text/plain"):
    return read(f"{headers.strip()}\nContent-Type: {kind}; charset=utf-8\n\n{text}".encode())


# The outer subject and text, then the sender, subject, recipients, comment and text.
FORWARDS = {
    "Thunderbird in French": (
        "Fwd: Facture en double",
        "Pour toi.\n\n\n-------- Message transféré --------\nSujet\xa0: \tFacture en double\n"
        "Date\xa0: \tMon, 7 Dec 2026 08:02:11 +0100\nDe\xa0: \tLéa Morin <lea@morin.example>\n"
        "Organisation\xa0: \tMorin SARL\nPour\xa0: \tsam@kitebase.example\n"
        "Copie à\xa0: \tcompta@morin.example\n\n\n\nJ'ai payé deux fois.",
        Person("lea@morin.example", "Léa Morin"),
        "Facture en double",
        ["sam@kitebase.example", "compta@morin.example"],
        "Pour toi.",
        "Organisation\xa0: \tMorin SARL\n\n\n\nJ'ai payé deux fois.",
    ),
    "Apple Mail in German": (
        "Fwd: Lieferung fehlt",
        "Bitte übernehmen\n\n> Anfang der weitergeleiteten Nachricht:\n> \n"
        '> Von: "Kranz, Udo" <udo@kranz.example>\n> Betreff: Lieferung fehlt\n'
        "> Datum: 7. Dezember 2026 um 08:02:11 MEZ\n> An: sam@kitebase.example\n> \n"
        "> Das Paket kam nicht.\n> \n> Udo\n",
        Person("udo@kranz.example", "Kranz, Udo"),
        "Lieferung fehlt",
        ["sam@kitebase.example"],
        "Bitte übernehmen",
        "Das Paket kam nicht.\n\nUdo",
    ),
    "Outlook 2010 in Dutch": (
        "FW: Wachtwoord",
        "Zie onder.\n\n-----Oorspronkelijk bericht-----\nVan: Vries, Els de [mailto:els@vries.example] \n"
        "Verzonden: maandag 7 december 2026 8:02\nAan: Sam Rivera\n"
        "CC: 'Joop' <joop@vries.example<mailto:joop@vries.example>>; it@vries.example\n"
        "Onderwerp: Wachtwoord\nUrgentie: Hoog\n\nIk kan niet inloggen.",
        Person("els@vries.example", "Vries, Els de"),
        "Wachtwoord",
        ["joop@vries.example", "it@vries.example"],
        "Zie onder.",
        "Urgentie: Hoog\n\nIk kan niet inloggen.",
    ),
    "Outlook in Korean": (
        "FW: 환불 요청",
        "확인 부탁드립니다.\n\n________________________________\n보낸 사람: 김민수 <minsu@hanbit.example>\n"
        "보낸 날짜: 2026년 12월 7일 월요일 오전 8:02\n받는 사람: Sam Rivera <sam@kitebase.example>\n"
        "제목: 환불 요청\n\n환불해 주세요.",
        Person("minsu@hanbit.example", "김민수"),
        "환불 요청",
        ["sam@kitebase.example"],
        "확인 부탁드립니다.",
        "환불해 주세요.",
    ),
    "Outlook in Lithuanian": (
        "FW: Sąskaita",
        "Nuo: Rūta Žukė <ruta@zuke.example>\nIšsiųsta: 2026 m. gruodžio 7 d., pirmadienis 08:02\n"
        "Kam: Sam Rivera <sam@kitebase.example>\nTema: Sąskaita\n\nNegavau sąskaitos.",
        Person("ruta@zuke.example", "Rūta Žukė"),
        "Sąskaita",
        ["sam@kitebase.example"],
        "",
        "Negavau sąskaitos.",
    ),
    "Gmail in Hebrew": (
        "Fwd: החזר",
        "---------- Forwarded message ---------\n"
        "מאת: \u202aDana Levi\u202c\u200f <\u202adana@levi.example\u202c\u200f>\n"
        "\u202aDate: יום ב׳, 7 בדצמ׳ 2026 ב-8:02\u202c\n\u202aSubject: החזר\u202c\n"
        "To: <sam@kitebase.example>\n\n\nאשמח להחזר.",
        Person("dana@levi.example", "Dana Levi"),
        "החזר",
        ["sam@kitebase.example"],
        "",
        "אשמח להחזר.",
    ),
    "Gmail with wrapped lines": (
        "Fwd: The export of our yearly report stops at ninety per cent every time since Friday",
        "---------- Forwarded message ---------\n"
        "From: Maximiliane Featherstonehaugh-Cholmondeley <\nmax@feather.example>\n"
        "Date: Mon, Dec 7, 2026 at 8:02\u202fAM\n"
        "Subject: The export of our yearly report stops at ninety per cent every\n"
        "time since Friday\nTo: Sam Rivera <sam@kitebase.example>, Bo Ek <bo@feather.example>, Cy\n"
        "Young <cy@feather.example>\n\n\nIt stops.",
        Person("max@feather.example", "Maximiliane Featherstonehaugh-Cholmondeley"),
        "The export of our yearly report stops at ninety per cent every time since Friday",
        ["sam@kitebase.example", "bo@feather.example", "cy@feather.example"],
        "",
        "It stops.",
    ),
    "Yahoo in Spanish": (
        "Fw: Pedido roto",
        " Mira esto\n   ----- Mensaje reenviado ----- De: Inés Gil <ines@gil.example>Para: "
        '"sam@kitebase.example" <sam@kitebase.example>CC: Leo <leo@gil.example>Enviado: lunes, '
        "7 de diciembre de 2026, 08:02:11 CETAsunto: Pedido roto\n Llegó roto.",
        Person("ines@gil.example", "Inés Gil"),
        "Pedido roto",
        ["sam@kitebase.example", "leo@gil.example"],
        "Mira esto",
        "Llegó roto.",
    ),
    "Samsung Mail": (
        "Fwd: Late parcel",
        "Yours?Sent from my Galaxy\n-------- Original message --------From: Tom Ash "
        "<tom@ash.example> Date: 07/12/2026  08:02  (GMT+00:00) To: sam@kitebase.example "
        "Subject: Late parcel It is a week late.Tom",
        Person("tom@ash.example", "Tom Ash"),
        "Late parcel",
        ["sam@kitebase.example"],
        "Yours?Sent from my Galaxy",
        "It is a week late.Tom",
    ),
    "Outlook for Mac in Italian": (
        "FW: Rimborso",
        'Per voi.\n\n\ufeffIl giorno 07/12/26, 08:02, "Gino Neri" <gino@neri.example> ha scritto:\n\n'
        "    Vorrei un rimborso.\n    Gino\n",
        Person("gino@neri.example", "Gino Neri"),
        "Rimborso",
        [],
        "Per voi.",
        "Vorrei un rimborso.\nGino",
    ),
    "QQ Mail": (
        "转发：发票问题",
        "请处理\n\n------------------ 原始邮件 ------------------\n"
        '发件人: "王芳" <fang@wang.example>;\n发送时间: 2026年12月7日(星期一) 上午8:02\n'
        '收件人: "sam"<sam@kitebase.example>;\n\n主题: 发票问题\n\n\n\n发票抬头错了。',
        Person("fang@wang.example", "王芳"),
        "发票问题",
        ["sam@kitebase.example"],
        "请处理",
        "发票抬头错了。",
    ),
    "Mutt": (
        "[ken@unix.example: Broken link]",
        "One for you.\n\n----- Forwarded message from Ken Ito <ken@unix.example> -----\n\n"
        "Date: Mon, 7 Dec 2026 08:02:11 +0000\nFrom: Ken Ito <ken@unix.example>\n"
        "To: sam@kitebase.example\nSubject: Broken link\n\nThe link is dead.",
        Person("ken@unix.example", "Ken Ito"),
        "Broken link",
        ["sam@kitebase.example"],
        "One for you.",
        "The link is dead.",
    ),
    "Yandex Mail": (
        "Fwd: Возврат",
        "-------- Пересылаемое сообщение --------\n"
        '07.12.2026, 08:02, "Олег Ким" <oleg@kim.example>:\n\nВерните деньги.\n\n'
        "-------- Конец пересылаемого сообщения --------",
        Person("oleg@kim.example", "Олег Ким"),
        "Возврат",
        [],
        "",
        "Верните деньги.\n\n-------- Конец пересылаемого сообщения --------",
    ),
    "Lotus Notes": (
        "Fw: Licence key",
        "Please see.\n----- Forwarded by Sam Rivera/Kitebase on 07/12/2026 09:15 -----\n\n"
        "From:   Uma Rao <uma@rao.example>\nTo:     Sam Rivera/Kitebase@Kitebase\n"
        "Date:   07/12/2026 08:02\nSubject:        Licence key\n\n\n\nThe key is refused.",
        Person("uma@rao.example", "Uma Rao"),
        "Licence key",
        [],
        "Please see.",
        "The key is refused.",
    ),
    "Outlook in Danish": (
        "VS: Faktura",
        "Til jer\n\nFra: Bo Holm <bo@holm.example> \nSendt: 7. december 2026 08:02\n"
        "Til: Sam Rivera <sam@kitebase.example>\nEmne: [EXTERNAL] Faktura\n\nBeløbet er forkert.",
        Person("bo@holm.example", "Bo Holm"),
        "[EXTERNAL] Faktura",
        ["sam@kitebase.example"],
        "Til jer",
        "Beløbet er forkert.",
    ),
    "Outlook in Norwegian": (
        "VS: Faktura",
        "Kan du ta denne?\n"
        "\n"
        "Fra: Kari Dahl <kari@dahl.example>\n"
        "Sendt: mandag 7. desember 2026 08:02\n"
        "Til: Sam Rivera <sam@kitebase.example>\n"
        "Emne: Faktura\n"
        "\n"
        "Beløpet er feil.",
        Person("kari@dahl.example", "Kari Dahl"),
        "Faktura",
        ["sam@kitebase.example"],
        "Kan du ta denne?",
        "Beløpet er feil.",
    ),
    "Outlook in Turkish": (
        "İLT: Sipariş",
        "Bakar mısın?\n"
        "\n"
        "________________________________\n"
        "Gönderen: Ece Kaya <ece@kaya.example>\n"
        "Gönderildi: 7 Aralık 2026 Pazartesi 08:02\n"
        "Kime: Sam Rivera <sam@kitebase.example>\n"
        "Konu: Sipariş\n"
        "\n"
        "Kargom gelmedi.",
        Person("ece@kaya.example", "Ece Kaya"),
        "Sipariş",
        ["sam@kitebase.example"],
        "Bakar mısın?",
        "Kargom gelmedi.",
    ),
    "Outlook in Croatian": (
        "FW: Račun",
        "Molim pogledaj.\n"
        "\n"
        "Šalje: Ivo Marić <ivo@maric.example>\n"
        "Poslano: 7. prosinca 2026. 8:02\n"
        "Prima: Sam Rivera <sam@kitebase.example>\n"
        "Predmet: Račun\n"
        "\n"
        "Nisam dobio račun.",
        Person("ivo@maric.example", "Ivo Marić"),
        "Račun",
        ["sam@kitebase.example"],
        "Molim pogledaj.",
        "Nisam dobio račun.",
    ),
    "Outlook in Vietnamese": (
        "Chuyển tiếp: Hóa đơn",
        "Xem giúp nhé.\n"
        "\n"
        "________________________________\n"
        "Từ: Lan Tran <lan@tran.example>\n"
        "Đã gửi: 07 Tháng Mười Hai 2026 8:02 SA\n"
        "Đến: Sam Rivera <sam@kitebase.example>\n"
        "Chủ đề: Hóa đơn\n"
        "\n"
        "Tôi chưa nhận được.",
        Person("lan@tran.example", "Lan Tran"),
        "Hóa đơn",
        ["sam@kitebase.example"],
        "Xem giúp nhé.",
        "Tôi chưa nhận được.",
    ),
    "Gmail in Greek": (
        "Fwd: Κωδικός",
        "Για σένα.\n"
        "\n"
        "---------- Forwarded message ---------\n"
        "Από: Eleni Pappa <eleni@pappa.example>\n"
        "Date: Δευ 7 Δεκ 2026 στις 8:02 π.μ.\n"
        "Subject: Κωδικός\n"
        "To: <sam@kitebase.example>\n"
        "\n"
        "\n"
        "Ξέχασα τον κωδικό.",
        Person("eleni@pappa.example", "Eleni Pappa"),
        "Κωδικός",
        ["sam@kitebase.example"],
        "Για σένα.",
        "Ξέχασα τον κωδικό.",
    ),
    "Thunderbird in Polish": (
        "Fwd: Zwrot",
        "Do ciebie.\n"
        "\n"
        "--- Treść przekazanej wiadomości ---\n"
        "Temat: \tZwrot\n"
        "Data: \tMon, 7 Dec 2026 08:02:11 +0100\n"
        "Nadawca: \tOla Nowak <ola@nowak.example>\n"
        "Adresat: \tsam@kitebase.example\n"
        "\n"
        "\n"
        "\n"
        "Proszę o zwrot.",
        Person("ola@nowak.example", "Ola Nowak"),
        "Zwrot",
        ["sam@kitebase.example"],
        "Do ciebie.",
        "Proszę o zwrot.",
    ),
    "Apple Mail in Swedish": (
        "Fwd: Leverans",
        "Se nedan\n"
        "\n"
        "> Vidarebefordrat mejl:\n"
        "> \n"
        "> Från: Nils Ek <nils@ek.example>\n"
        "> Ämne: Leverans\n"
        "> Datum: 7 december 2026 08:02:11 CET\n"
        "> Till: sam@kitebase.example\n"
        "> \n"
        "> Paketet är borta.\n",
        Person("nils@ek.example", "Nils Ek"),
        "Leverans",
        ["sam@kitebase.example"],
        "Se nedan",
        "Paketet är borta.",
    ),
    "Proton Mail": (
        "Fw: Seats",
        "One for you.\n"
        "\n"
        "------- Forwarded Message -------\n"
        "From: Ida Bell <ida@bell.example>\n"
        "Date: On Monday, December 7th, 2026 at 08:02\n"
        "Subject: Seats\n"
        "To: sam@kitebase.example <sam@kitebase.example>\n"
        "\n"
        "> We need five more.",
        Person("ida@bell.example", "Ida Bell"),
        "Seats",
        ["sam@kitebase.example"],
        "One for you.",
        "We need five more.",
    ),
    "Zimbra in Portuguese": (
        "Fwd: Boleto",
        "Segue.\n"
        "\n"
        "----- Mensagem encaminhada -----\n"
        'De: "Rui Lima" <rui@lima.example>\n'
        'Para: "sam" <sam@kitebase.example>\n'
        "Enviadas: Segunda-feira, 7 de dezembro de 2026 8:02:11\n"
        "Assunto: Boleto\n"
        "\n"
        "O boleto venceu.",
        Person("rui@lima.example", "Rui Lima"),
        "Boleto",
        ["sam@kitebase.example"],
        "Segue.",
        "O boleto venceu.",
    ),
    "Claws Mail": (
        "Fw: Export",
        "Yours.\n"
        "\n"
        "Begin forwarded message:\n"
        "\n"
        "Date: Mon, 7 Dec 2026 08:02:11 +0000\n"
        "From: Ida Bell <ida@bell.example>\n"
        "To: sam@kitebase.example\n"
        "Subject: Export\n"
        "\n"
        "\n"
        "It stops.",
        Person("ida@bell.example", "Ida Bell"),
        "Export",
        ["sam@kitebase.example"],
        "Yours.",
        "It stops.",
    ),
}


@pytest.mark.parametrize("program", FORWARDS)
def test_a_forward_is_taken_apart(program):
    subject, text, *parts = FORWARDS[program]
    found = letter_of(f"{SAM}Subject: {subject}", text).forward
    assert [found.sender, found.subject, found.recipients, found.comment, found.text] == parts


def test_a_forwarded_answer_keeps_the_marks_of_what_it_quotes():
    words = "> Which plan?\n\nThe large one."
    text = f"----- Forwarded message -----\nFrom: ida@bell.example\nSubject: Seats\n\n{words}"
    found = letter_of(f"{SAM}Subject: Fw: Seats", text).forward
    assert (found.comment, found.text) == ("", words)


def test_a_forward_from_outlook_with_only_html():
    html = (
        '<div class="WordSection1"><p class="MsoNormal">See below<o:p></o:p></p>'
        '<p class="MsoNormal"><o:p>&nbsp;</o:p></p><div style="border-top:solid #E1E1E1 1.0pt">'
        '<p class="MsoNormal"><b>From:</b> Ida Bell &lt;<a href="mailto:ida@bell.example">'
        "ida@bell.example</a>&gt; <br><b>Sent:</b> 07 December 2026 08:02<br><b>To:</b> Sam Rivera"
        "<br><b>Subject:</b> Scanner</p></div><p>&nbsp;</p><p>It won't scan.</p></div>"
    )
    found = letter_of(f"{SAM}Subject: FW: Scanner", html, "text/html").forward
    assert (found.sender, found.comment, found.text) == (
        Person("ida@bell.example", "Ida Bell"),
        "See below",
        "It won't scan.",
    )


def test_a_forward_from_roundcube_with_its_headers_in_a_table():
    rows = {
        "Subject": "Refund",
        "Date": "2026-12-07 08:02",
        "From": "Shop form &lt;no-reply@shop.example&gt;",
        "To": "sam@kitebase.example",
        "Reply-To": "Eva Lind &lt;eva@lind.example&gt;",
    }
    table = "".join(f"<tr><th>{name}:</th><td>{value}</td></tr>" for name, value in rows.items())
    html = f"<p>-------- Original Message --------</p><table>{table}</table><p>Name: Eva</p>"
    found = letter_of(f"{SAM}Subject: Fwd: Refund", html, "text/html").forward
    assert (found.sender.address, found.reply_to, found.text) == (
        "no-reply@shop.example",
        Person("eva@lind.example", "Eva Lind"),
        "Name: Eva",
    )


# The headers, the person whom they name, and whether From is a list's.
RELAYED = {
    "Mailman 2": (
        "From: Ola Berg via Help <help@lists.example>\nReply-To: help@lists.example\n"
        "Cc: Ola Berg <ola@berg.example>\nX-BeenThere: help@lists.example\nPrecedence: list\n"
        'List-Id: "Help, for all" <help.lists.example>\nList-Unsubscribe: <https://lists.example>',
        "ola@berg.example",
        True,
    ),
    "Mailman 3": (
        "From: Ola Berg via Help <help@lists.example>\nX-MailFrom: SRS0=a=b=berg.example=ola@f.example\n"
        "Reply-To: Ola Berg <ola@berg.example>\nList-Post: <mailto:help@lists.example>",
        "ola@berg.example",
        True,
    ),
    "groups.io": (
        'From: "Ola Berg via groups.io" <ola=berg.example@groups.example>\nPrecedence: Bulk\n'
        "Reply-To: main@kite.groups.example,ola@berg.example\nList-Id: <main.kite.groups.example>\n"
        "Mailing-List: list main@kite.groups.example; contact main+owner@kite.groups.example\n"
        "List-Unsubscribe-Post: List-Unsubscribe=One-Click\nList-Unsubscribe: <https://g.example>",
        "ola@berg.example",
        True,
    ),
    "Sympa, at the desk's own address": (
        'From: "Ola Berg" (via support Mailing List) <support@kitebase.example>\n'
        "X-Original-From: Ola Berg <ola@berg.example>\nX-Loop: support@kitebase.example\n"
        "Precedence: list\nPrecedence: bulk\nList-Id: <support.kitebase.example>\n"
        "List-Post: <mailto:support@kitebase.example>",
        "ola@berg.example",
        True,
    ),
    "a form sent through a bulk mailer": (
        "From: Kite shop <ne-pas-repondre@kitebase.example>\nReply-To: <ola@berg.example>\n"
        "List-Unsubscribe: <https://mailer.example/u>\nFeedback-ID: 1:2:mailer",
        "ola@berg.example",
        False,
    ),
    "a WordPress form on a host with no domain": (
        "From: WordPress <wordpress@web01>\nReply-To: Berg, Ola <ola@berg.example>",
        "ola@berg.example",
        False,
    ),
}


@pytest.mark.parametrize("relay", RELAYED)
def test_a_persons_mail_through_a_relay_names_them(relay):
    headers, address, is_from_a_list = RELAYED[relay]
    letter = letter_of(headers)
    heading = letter.heading
    named = heading.original or heading.reply_to or Person(heading.sender)
    assert (named.address, heading.is_from_a_list) == (address, is_from_a_list)
    assert letter.nature == "personal"


NATURES = {
    "Exchange in Finnish": ("Subject: Automaattinen vastaus: Tilaus", "Olen lomalla.", "auto_reply"),
    "Exchange in Japanese, behind a gateway": ("Subject: [外部] 自動応答: 注文", "不在です。", "auto_reply"),
    "Exchange in Latvian": (
        "Subject: Automātiskā atbilde: Rēķins\nAuto-Submitted: auto-generated\n"
        f"X-MS-Exchange-Inbox-Rules-Loop: ann@fern.example\nX-Auto-Response-Suppress: All\n{ANSWERS}"
        "X-MS-Exchange-Generated-Message-Source: Mailbox Rules Agent",
        "Esmu prom.",
        "auto_reply",
    ),
    "Lotus Notes": (
        "Subject: AUTO: Ann Oak is out of the office (returning 04/01/2027)\n"
        "Auto-Submitted: auto-generated",
        "I am out of the office.",
        "auto_reply",
    ),
    "Gmail's holiday reply": ("Subject: Abwesend Re: Rechnung", "Bis Montag.", "auto_reply"),
    "a question in German": ("Subject: Abwesenheitsnotiz: wie stelle ich sie ein?", "?", "personal"),
    "Outlook's receipt in French": (f"Subject: Lu\xa0: Facture\n{ANSWERS}", "Votre message", "receipt"),
    "Outlook's reaction": (
        f"Subject: RE: Logo\n{ANSWERS}",
        "[heart]         Oak, Ann reacted to your message:\n________________________________\nFrom: x",
        "reaction",
    ),
    "a shop's campaign": (
        "Subject: Winter sale\nReply-To: hello@fern.example\nPrecedence: bulk\n"
        "List-ID: 5f3amc list <5f3a.81.list-id.mailer.example>\nList-Unsubscribe: <https://m.example>",
        "Half price.",
        "bulk",
    ),
    "Exchange in Hungarian": ("Subject: Automatikus válasz: Számla", "Szabadságon vagyok.", "auto_reply"),
    "Exchange in Portuguese": ("Subject: Resposta automática: Boleto", "Estou de férias.", "auto_reply"),
    "Zimbra's holiday reply": (
        "Subject: Re: Facture\nAuto-Submitted: auto-replied (zimbra; vacation)\nPrecedence: bulk",
        "Je suis absente.",
        "auto_reply",
    ),
    "cPanel's responder": (
        'Subject: Re: Order\nX-Autorespond: Order\nPrecedence: auto_reply',
        "We are closed until Monday.",
        "auto_reply",
    ),
    "a question in Spanish": (
        "Subject: ¿Cómo activo la respuesta automática?", "No la encuentro.", "personal"
    ),
    "a person who asks for a receipt": (
        "Subject: Kvittering\nDisposition-Notification-To: ann@fern.example", "Hvor er den?", "personal"
    ),
}  # fmt: skip


@pytest.mark.parametrize("program", NATURES)
def test_a_machines_mail_is_told_from_a_persons(program):
    headers, text, nature = NATURES[program]
    assert letter_of(f"From: ann@fern.example\n{headers}", text).nature == nature


def test_a_bounce_from_qmail_says_who_was_not_reached():
    text = (
        "Hi. This is the qmail-send program at mx.example.\n\n<bo@holm.example>:\nNo mailbox.\n\n"
        "--- Below this line is a copy of the message.\n\nReturn-Path: <support@kitebase.example>\n"
        "Cc: ann@fern.example,\n cy@fern.example\n"
    )
    letter = letter_of("From: MAILER-DAEMON@mx.example\nSubject: failure notice", text)
    assert letter.undelivered == ["bo@holm.example"]


@pytest.mark.parametrize(
    ("line", "address", "name"),
    [
        ("ola@berg.example (Ola Berg)", "ola@berg.example", "Ola Berg"),
        ("=?utf-8?Q?M=C3=BCller,_J=C3=B6rg?= <jm@berg.example>", "jm@berg.example", "Müller, Jörg"),
        (
            "Dr. O'Neil (Sales; EU) :-) <O'Neil@Berg.example>",
            "o'neil@berg.example",
            "Dr. O'Neil :-)",
        ),
        ("taro..y.@docomo.example", "taro..y.@docomo.example", ""),
    ],
)
def test_an_odd_sender_is_read(line, address, name):
    heading = letter_of(f"From: {line}").heading
    assert (heading.sender, heading.sender_name) == (address, name)
