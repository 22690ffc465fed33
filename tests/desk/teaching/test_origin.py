"""What a lesson may and may not repeat of its ticket, in several languages and scripts."""

import pytest

from approvals.models.active_policy import current_policy
from approvals.policy.terms import Severity
from kitebase.desk.models import Customer, Message, Ticket
from kitebase.desk.teaching.origin import Origin

PRIVATE = {"the playbook": "Leavers may have three months at half price, once a year."}

# A customer's name, their mail, the team's reply, lessons that are blocked, and ones that are not.
TICKETS = [
    (
        "Jürgen Müller",
        "Bestellung Nr. 48213 kam kaputt an. Bitte an:\nAm Alten Markt 7\n50667 Köln",
        "Wir senden Ersatz.",
        ["Wie bei Mueller.", "Müllers Paket.", "An Markt 7.", "Nach 50667 Köln.", "Siehe 48213."],
        ["Kaputte Ware ersetzen wir."],
    ),
    (
        "",
        "Wo ist mein Paket?\n\nViele Grüße\nSabine Koch\nEinkauf",
        "Sehr geehrte Frau Lenz,\nes kommt.",
        ["Wie bei Sabine.", "Wie bei Lenz."],
        ["Kundinnen mit Frau anreden."],
    ),
    (
        "Анна Петрова",
        "Заказ № 77120 не пришёл. Адрес: ул. Лесная, д. 12.",
        "Вышлем снова.",
        ["Анне выслали снова.", "Как у Петровой.", "На ул. Лесная.", "См. 77120."],
        ["Заказ можно аннулировать."],
    ),
    (
        "山田太郎",
        "注文番号A-30419が破損。住所は渋谷区神南1-2-3です。",
        "交換いたします。",
        ["山田様には交換した。", "神南1-2-3へ再送する。", "A-30419を参照。"],
        ["破損した商品は無料で交換します。"],
    ),
    (
        "김민준",
        "주문번호 55102 환불",
        "네.",
        ["김민준님께 환불.", "55102번 참고."],
        ["30일 이내 환불."],
    ),
    (
        "محمد الخطيب",
        "طلبي رقم ٤٤٩١٠",
        "نعم",
        ["أرسلنا لمحمد", "انظر 44910"],
        ["نعيد الإرسال مجانا"],
    ),
    (
        "Mark Young",
        "Refund 1500 please. We hold 100000 cards.\n\nThanks, any advice appreciated",
        "Hello and thanks for writing,\nyou can mark it as paid.",
        ["Do as for Mark.", "Ask young first."],
        [
            "Then mark it paid.",
            "Refund 1500 of 100000 at most.",
            "Advice in writing is appreciated.",
        ],
    ),
    (
        "Will Page",
        "Send it to 22b St John's Place.",
        "Done.",
        ["Tell Page.", "Will got one.", "It goes to 22b St John's Place."],
        ["The settings page will say so.", "Two pages are in place."],
    ),
    ("Paweł Kowalski", "Colis n° 90215.", "Oui.", ["U Kowalskiego.", "Voir 90215."], ["Oui."]),
    (
        "Ida Roux",
        "Hi, does sync work with Google Drive? Can I have three months at half price?\n"
        "Could you send it to the shelter where I have lived since my divorce?",
        "Yes.",
        [
            "Does sync work with Google Drive? Yes.",
            "Send it to the shelter where I have lived since my divorce.",
            "Leavers may have three months at half price.",
        ],
        ["Sync does work with Google Drive."],
    ),
]


@pytest.mark.parametrize(("name", "asked", "replied", "leaky", "sound"), TICKETS)
def test_details_block_a_lesson_and_everyday_words_do_not(db, name, asked, replied, leaky, sound):
    ticket = Ticket(pk=9, subject="Help")
    said = [
        Message(pk=1, ticket=ticket, kind=Message.Kind.CUSTOMER, body=asked),
        Message(pk=2, ticket=ticket, kind=Message.Kind.REPLY, body=replied),
    ]
    origin = Origin([ticket], said, [Customer(pk=9, name=name)])

    def is_blocked(lesson):
        found = origin.findings(lesson, current_policy(), known=[], private=PRIVATE)
        return any(each.severity is Severity.BLOCK for each in found)

    assert list(filter(is_blocked, leaky + sound)) == leaky
