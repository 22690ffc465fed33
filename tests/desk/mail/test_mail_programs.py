"""Answers as many mail programs write them, in many languages. They were written by a model."""

from datetime import UTC, datetime

import pytest

from kitebase.desk import tickets
from kitebase.desk.mail.history import without_history
from kitebase.desk.mail.reader import read
from kitebase.desk.models import Message
from tests.support.letters import ANN, DESK, compose

AT = datetime(2026, 12, 7, 10, 15, tzinfo=UTC)
ASKED = "Hello,\n\nThe export of our November invoices stops at 80%.\n\nAnn Oak\nFern Ltd"
HELP = "https://help.kitebase.example/exports"
LONG = "We have restarted the export, and it should be with you within the hour – sorry for that."
REPLIED = f"Hi Ann,\n\n{LONG}\n\n- Open Reports\n- Choose “November”\n\nSee {HELP}.\n\nSupport"
CHINESE = "您好：\n\n十一月的发票已重新导出，请在一小时后查收。\n\n客服"


def marked(text, mark="> "):
    return "\n".join(mark + line for line in text.split("\n"))


def link(address):
    return f'<a href="mailto:{address}">{address}</a>'


def br(text):
    return text.replace("\n", "<br>\n").replace(HELP, f'<a href="{HELP}">{HELP}</a>')


US, HER = f"Support <{DESK}>", f"Ann Oak <{ANN}>"
US_HTML = f"Support &lt;{link(DESK)}&gt;"
SAFE_LINK = (
    "https://eur03.safelinks.protection.outlook.com/?url=https%3A%2F%2Fhelp.kitebase.example"
    "%2Fexports&data=05%7C02%7Cann%40fern.example%7C0&sdata=Zm9v%3D&reserved=0"
)
WRAPPED = REPLIED.replace("within the", "within\nthe")

# What was typed, the subtype, and the mail with {} where the typed words stand.
ANSWERS = {
    "Outlook, French": ("Merci, voici ce que je vois :", "plain", f"""{{}}

De\xa0: {US}
Envoyé\xa0: lundi 7 décembre 2026 11:15
À\xa0: {HER}
Objet\xa0: RE: Export stops

{REPLIED.replace(HELP, SAFE_LINK)}"""),
    "Outlook on the web, Spanish": ("Sigue igual.", "html", f"""<div>{{}}</div>
<div id="appendonsend"></div><hr style="display:inline-block;width:98%">
<div id="divRplyFwdMsg"><font face="Calibri"><b>De:</b> Support &lt;{DESK}&gt;<br>
<b>Enviado:</b> lunes, 7 de diciembre de 2026 11:15 a.&nbsp;m.<br>
<b>Para:</b> Ann Oak &lt;{ANN}&gt;<br><b>Asunto:</b> Re: Export stops</font><div>&nbsp;</div></div>
<div class="BodyFragment"><div class="PlainText">{br(REPLIED)}</div></div>"""),
    "Outlook 2010, Portuguese": ("Obrigada!", "plain", f"""{{}}

-----Mensagem original-----
De: Support [mailto:{DESK}]\x20
Enviada em: segunda-feira, 7 de dezembro de 2026 07:15
Para: 'Ann Oak'
Assunto: Re: Export stops

{WRAPPED}"""),
    "Outlook, Hungarian, only a file": ("", "plain", f"""{{}}
________________________________
Feladó: {US}
Elküldve: 2026. december 7., hétfő 11:15
Címzett: {HER}
Másolatot kap: Kovács Péter <peter@fern.example>; Nagy Éva
<eva@fern.example>
Tárgy: Re: Export stops

{REPLIED}"""),
    "Outlook, Greek, two deep": ("Ευχαριστώ.", "plain", f"""{{}}

Από: {US}
Στάλθηκε: Δευτέρα, 7 Δεκεμβρίου 2026 12:15 μμ
Προς: {HER}
Θέμα: ΑΠ: Export stops

{REPLIED}

Από: {HER}
Στάλθηκε: Δευτέρα, 7 Δεκεμβρίου 2026 11:15 πμ
Προς: {US}
Θέμα: Export stops

{ASKED}"""),
    "Samsung, plain": ("Still nothing.Sent from my Galaxy", "plain", f"""{{}}
-------- Original message --------From: {US} Date: 07/12/2026  10:15  (GMT+00:00) To: {HER} \
Subject: Re: Export stops {REPLIED.replace(chr(10), "")}"""),
    "Samsung, HTML, Italian": ("Grazie", "html", f"""<div dir="auto">{{}}</div><div><br></div>
<div align="left" dir="auto"><div>-------- Messaggio originale --------</div>
<div>Da: Support &lt;{DESK}&gt; </div><div>Data: 07/12/26  11:15  (GMT+01:00) </div>
<div>A: {ANN} </div><div>Oggetto: Re: Export stops </div><div><br></div></div>{br(REPLIED)}"""),
    "Yahoo, German": ("Passt, danke.", "plain", f""" {{}}
    Am Montag, 7. Dezember 2026 um 11:15:02 MEZ hat {US} Folgendes geschrieben:\x20\x20
\x20
 {REPLIED}\x20\x20"""),
    "Apple Mail, Dutch": ("Gelukt!", "html", f"""{{}}<br><div><br><blockquote type="cite">
<div>Op 7 dec 2026, om 11:15 heeft Support &lt;{DESK}&gt; het volgende geschreven:</div><br>
<div><div>\ufeff{br(REPLIED)}</div></div></blockquote></div>"""),
    "Apple Mail, Japanese": ("届きました。", "plain", f"""{{}}

> 2026/12/07 19:15、{US}のメール:
>\x20
{marked(REPLIED)}"""),
    "Thunderbird, Polish, answered below": ("Dziękuję, działa.", "plain", f"""\
W dniu 7.12.2026 o\xa011:15, Support pisze:
{marked(WRAPPED)}

{{}}"""),
    "Gmail, HTML, Turkish": ("Teşekkürler", "html", f"""<div dir="ltr">{{}}</div><br>
<div class="gmail_quote"><div dir="ltr" class="gmail_attr">{US_HTML}, 7 Ara 2026 Pzt, 13:15
tarihinde şunu yazdı:<br></div><blockquote class="gmail_quote">{br(REPLIED)}<br>
</blockquote></div>"""),
    "Gmail, Vietnamese": ("Cảm ơn bạn.", "plain", f"""{{}}

Vào Th 2, 7 thg 12, 2026 vào lúc 17:15 Support <
{DESK}> đã viết:

{marked(WRAPPED)}
>"""),
    "Gmail, Arabic": ("شكرا لكم", "plain", f"""{{}}

\u202bفي الاثنين، 7 ديسمبر 2026 في 1:15 م تمت كتابة ما يلي بواسطة \u202aSupport\u202c\u200f <\u202a
{DESK}\u202c\u200f>:\u202c

{marked(WRAPPED)}"""),
    "Gmail, Hebrew": ("תודה רבה", "plain", f"""{{}}

\u202bבתאריך יום ב׳, 7 בדצמ׳ 2026 ב-12:15 מאת \u202aSupport\u202c\u200f <\u202a
{DESK}\u202c\u200f>:\u202c

{marked(WRAPPED)}"""),
    "Yandex": ("Спасибо, получили.", "html", f"""<div>{{}}</div><div> </div>
<div>07.12.2026, 13:15, "Support" &lt;{DESK}&gt;:</div>
<blockquote><p>{br(REPLIED)}</p></blockquote>"""),
    "Mail.ru": ("Не помогло.", "plain", f"""{{}}
\xa0
>Понедельник, 7 декабря 2026, 13:15 +03:00 от {US}:
>\xa0
{marked(REPLIED, ">")}"""),
    "QQ": ("收到，谢谢。", "plain", f"""{{}}



------------------&nbsp;原始邮件&nbsp;------------------
发件人:                                        "Support"                    <{DESK}&gt;;
发送时间:&nbsp;2026年12月7日(星期一) 晚上6:15
收件人:&nbsp;"Ann Oak"<{ANN}&gt;;

主题:&nbsp;Re: Export stops



{CHINESE}"""),
    "Foxmail": ("好的", "plain", f"""{{}}
\x20
发件人： Support
发送时间： 2026-12-07 18:15
收件人： ann
主题： Re: Export stops
{CHINESE}"""),
    "Naver": ("감사합니다.", "html", f"""<p>{{}}</p><p>-----Original Message-----<br>
<b>From:</b> "Support"&lt;{DESK}&gt;<br><b>To:</b> &lt;{ANN}&gt;;<br><b>Cc:</b> <br>
<b>Sent:</b> 2026-12-07 (월) 19:15:02 (GMT+09:00)<br><b>Subject:</b> Re: Export stops<br></p>
<p>{br(REPLIED)}</p>"""),
    "Zimbra, French": ("Bien reçu.", "plain", f"""{{}}

----- Mail original -----
De: "Support" <{DESK}>
À: "ann" <{ANN}>
Envoyé: Lundi 7 Décembre 2026 11:15:02
Objet: Re: Export stops

{REPLIED.replace(HELP, f"[ {HELP} | {HELP} ]")}"""),
    "Lotus Notes": ("Received, thanks.", "plain", f"""{{}}



From:\t"Support" <{DESK}>
To:\t{ANN}
Date:\t07/12/2026 10:15
Subject:\t[EXTERNAL] Re: Export stops



{WRAPPED}"""),
    "Zoho": ("Works now.", "plain", f"""{{}}



---- On Mon, 07 Dec 2026 15:45:02 +0530 {US} wrote ---



{REPLIED.replace(HELP, f"{HELP} ")}"""),
    "Proton": ("Yes", "plain", f"""{{}}

On Monday, December 7th, 2026 at 10:15 AM, {US} wrote:

{marked(REPLIED)}"""),
    "GMX": ("Hat geklappt.", "plain", f"""{{}}

> Gesendet: Montag, 07. Dezember 2026 um 11:15 Uhr
> Von: "Support" <{DESK}>
> An: {ANN}
> Betreff: Re: Export stops
>
{marked(REPLIED)}"""),
    "Gmail, answering Outlook": ("Adding Peter.", "plain", f"""{{}}

On Mon, Dec 7, 2026 at 10:40 AM {HER} wrote:

> Any news?
>
> ------------------------------
> *From:* {US}
> *Sent:* Monday, December 7, 2026 10:15 AM
> *To:* {HER}
> *Subject:* Re: Export stops
>
{marked(WRAPPED)}"""),
    "Gmail, Swedish": ("Tack, nu fungerar det.", "plain", f"""{{}}

Den mån 7 dec. 2026 kl 11:15 skrev {US}:

{marked(REPLIED)}"""),
    "Gmail, Thai": ("ยังส่งออกไม่ได้ค่ะ", "plain", f"""{{}}

ในวันที่ จ. 7 ธ.ค. 2026 เวลา 11:15 {US}
เขียนว่า:

{marked(WRAPPED)}"""),
    "Gmail, Hindi": ("धन्यवाद, अब ठीक है।", "plain", f"""{{}}

सोम, 7 दिस॰ 2026, 11:15 am को {US} ने लिखा:

{marked(REPLIED)}"""),
    "Gmail, Indonesian": ("Masih belum bisa.", "plain", f"""{{}}

Pada tanggal Sen, 7 Des 2026 11.15, {US} menulis:

{marked(REPLIED)}"""),
    "Apple Mail, Finnish": ("Kiitos avusta!", "plain", f"""{{}}

> {US} kirjoitti 7.12.2026 kello 11.15:
>
> \ufeff{marked(REPLIED)[2:]}"""),
    "Outlook, Czech": ("Pořád to nejde.", "plain", f"""{{}}

-----Původní zpráva-----
Od: Support [mailto:{DESK}]
Odesláno: pondělí 7. prosince 2026 11:15
Komu: Ann Oak
Předmět: Re: Export stops

{REPLIED}"""),
    "Outlook, Traditional Chinese": ("還是不行，請再看看。", "plain", f"""{{}}

________________________________
寄件者: {US}
寄件日期: 2026年12月7日 下午 06:15
收件者: {HER}
主旨: Re: Export stops

{CHINESE}"""),
    "Roundcube, Romanian": ("Mulțumesc, merge acum.", "plain", f"""{{}}

La 2026-12-07 12:15, Support a scris:
{marked(REPLIED)}"""),
    "Seznam": ("Děkuji, už je to v pořádku.", "plain", f"""{{}}

---------- Původní e-mail ----------
Od: {US}
Komu: {HER}
Datum: 7. 12. 2026 11:15:00
Předmět: Re: Export stops
"{REPLIED}"
"""),
    "K-9 Mail, Catalan": ("Encara no funciona.", "plain", f"""{{}}

El 7 de desembre de 2026 11:15:00 CET, {US} ha escrit:
{marked(REPLIED, ">")}"""),
    "Evolution, answered below": ("It stops at 90% now.", "plain", f"""\
On Mon, 2026-12-07 at 10:15 +0000, Support wrote:
{marked(REPLIED)}

{{}}"""),
    "Fastmail, HTML": ("That did it, thanks.", "html", f"""<div>{{}}</div><div><br></div>
<div>On Mon, 7 Dec 2026, at 10:15, Support wrote:<br></div>
<blockquote type="cite" id="qt"><div>{br(REPLIED)}</div></blockquote><div><br></div>"""),
    "Ukr.net": ("Дякую, все працює.", "plain", f"""{{}}

7 грудня 2026, 12:15:00, від "Support" <{DESK}>:

{REPLIED}"""),
}  # fmt: skip


@pytest.mark.parametrize("program", ANSWERS)
def test_an_answer_is_what_was_typed_and_no_more(desk, settings, program):
    settings.DEFAULT_FROM_EMAIL = US
    typed, subtype, text = ANSWERS[program]
    ticket = tickets.open_ticket(
        subject="Export stops", body=ASKED, customer_email=ANN, customer_name="Ann Oak", at=AT
    )
    for replied in (REPLIED, CHINESE):
        tickets.add_message(ticket, Message.Kind.REPLY, replied, at=AT)
    tickets.add_message(ticket, Message.Kind.CUSTOMER, "Any news?", at=AT)
    mail = compose()
    mail.set_content(text.format(typed), subtype=subtype)

    assert without_history(read(bytes(mail)).text, ticket) == typed
