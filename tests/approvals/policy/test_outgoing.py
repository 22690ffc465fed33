from dataclasses import replace

import pytest

from approvals.policy.outgoing.audience import Audience
from approvals.policy.outgoing.check import check_outgoing
from approvals.policy.outgoing.masks import mask

NOTE = (
    "Traced to the SAML certificate we rotated on 9 September, which newly provisioned accounts "
    "still check against the old fingerprint. The patch is in review. Their admin Omar is on "
    "+1 415 555 0142 if we need to test. Don't promise them a date."
)
AUDIENCE = Audience(
    private={"the note": NOTE},
    written=[
        "Our designer can't sign in through SSO. Should we reset her password? Call me on "
        "(212) 555-0188. My colleague is kim@elsewhere.example. See https://paste.example/x1."
    ],
    public=["We sent you https://track.carrier.example/77 and named old@vendor.example."],
    articles=["Ask help@idp.example or 020 7946 0001, or see https://docs.idp.example/saml."],
    addresses=["dana@northwind.example"],
    phones=["+1 646 555 0100"],
    domains=["kitebase.example"],
    link_hosts=["status.example"],
)


def found(text, audience=AUDIENCE):
    return [(f.severity, f.kind, text[slice(*f.span)]) for f in check_outgoing(text, audience)]


def against(note, text, *written):
    return found(text, Audience({"the note": note}, written))


def test_five_words_of_a_note_are_blocked_with_their_span_source_and_excerpt():
    [finding] = check_outgoing("It was THE saml certificate, we rotated it.", AUDIENCE)
    assert (finding.severity, finding.span, finding.source) == ("block", (7, 39), "the note")
    assert finding.message == "It repeats the note: “THE saml certificate, we rotated”."
    assert (
        finding.excerpt == "Traced to the SAML certificate we rotated on 9 September, which newly…"
    )


def test_four_words_of_a_note_pass():
    assert found("A patch is in review.") == []


def test_dates_and_figures_do_not_turn_a_few_shared_words_into_a_block():
    findings = against(
        "Courier collects Monday, 14:00.", "A courier collects it on Monday at 14:00."
    )
    assert {severity for severity, _, _ in findings} == {"flag"}


def test_a_long_copy_is_one_finding():
    copy = "to the SAML certificate we rotated on 9 September, which"
    assert found(f"We have tracked this down {copy}.") == [("block", "copied", copy)]


def test_the_second_draft_of_the_first_story_has_only_its_promise_flagged():
    draft = (
        "Hi Dana,\n\nSorry for the wait. We have found the cause, and the fix will be live by "
        "Friday. There is no need to reset her password: with SSO, we don't hold one.\n\nSam"
    )
    assert found(draft) == [("flag", "promise", "by Friday")]


@pytest.mark.parametrize(
    ("note", "text"),
    [
        ("The courier lost the whole pallet.", "ＴＨＥ cou\u200brier lóst the whоle pallet"),
        ("The courier lost the whole pallet in York.", "In York our couriers lost a whole pallet"),
        ("Der Lieferant hat größere Mengen falsch verpackt.", "GROSSERE MENGEN wurden vom "
         "Lieferanten falsch verpackt."),
        ("El almacén envió unidades dañadas sin revisarlas.", "Nuestro almacen envio las unidades "
         "danadas sin revisar."),
        ("L'entrepôt a expédié des pièces déjà utilisées.", "Des pieces deja utilisees ont ete "
         "expediees par notre entrepot."),
        ("倉庫の担当者が検品を省略して出荷した。", "倉庫の担当者が検品を省略しておりました。"),
        ("倉庫の担当者が検品を省略して出荷していた。", "倉庫担当者は検品省略のまま出荷しました。"),
        ("サーバーの設定ミスでバックアップが停止", "ｻｰﾊﾞｰの設定ﾐｽでﾊﾞｯｸｱｯﾌﾟが停止しました"),
        ("仓库员工没有检查就发货了", "抱歉，仓库员工没有检查就发货。"),
        ("พนักงานคลังสินค้าไม่ได้ตรวจสอบก่อนส่ง", "ขออภัย พนักงานคลังสินค้าไม่ได้ตรวจสอบก่อนส่ง"),
    ],
)  # fmt: skip
def test_a_copy_is_blocked_however_it_is_spelled_or_rearranged(note, text):
    assert ("block", "copied") in [each[:2] for each in against(note, text)]


@pytest.mark.parametrize(
    ("wrote", "note", "text"),
    [
        ("The export stops at row ten.", "the export stops at row ten", "So the export stops at "
         "row ten."),
        ("My export stops at row ten.", "Says that the export stops at row ten.", "Sorry that the "
         "export stops at row ten."),
        ("注文した商品がまだ届きません。", "注文した商品がまだ届きませんとの連絡。",
         "注文した商品がまだ届きませんとのこと、申し訳ございません。"),
    ],
)  # fmt: skip
def test_the_customers_words_are_no_leak_even_if_a_note_quotes_them(wrote, note, text):
    assert against(note, text, wrote) == []


@pytest.mark.parametrize(
    "address",
    [
        "x@other.example",
        "kim@elsewhere.example",
        "old@vendor.example",
        "omar@northwind.example",
        "é@bücher.example",
        "x@例え.jp",
        "ｘ＠ｏｔｈｅｒ．ｅｘａｍｐｌｅ",
        "x@oth\u00ader.example",
        "support@kitebаse.example",
        "support@kitebase.example.evil.com",
        f"support@{'a.' * 7}kitebase.example.evil.com",
        "support@notkitebase.example",
        "jo.lee @ other . example",
        "jo dot lee at other dot example",
        "jo [at] other [dot] com",
        "jo(at)other.de",
        "jo at other punkt de",
        "jo arroba other punto es",
        "jo arobase other point fr",
        "joアットマークotherドットjp",
        "kim at elsewhere.example",
        "j o @ o t h e r . c o m",
    ],
)
def test_an_outside_address_is_blocked_even_if_the_customer_gave_it(address):
    assert ("block", "address", address) in found(f"Write to {address} now.")


def test_an_address_is_found_where_no_space_sets_it_off():
    assert found("詳細はx@other.exampleまで。") == [("block", "address", "x@other.example")]
    assert found("詳細はdana@northwind.exampleまで。") == []


@pytest.mark.parametrize(
    "number",
    [
        "+1 415 555 0142",
        "(415) 555-0142",
        "4155550142",
        "555 0142",
        "312.555.0188",
        "312 dot 555 dot 0188",
        "3 1 2 5 5 5 0 1 8 8",
        "three one two, five five five, oh one eight eight",
        "020 7946 0958",
        "07700900123",
        "+49 (0)30 901820",
        "0049 30 901820",
        "0171/3920045",
        "612 34 56 78",
        "06.39.98.12.34",
        "０９０－１２３４－５６７８",
        "03(1234)5678",
        "〇九〇一二三四五六七八",
    ],
)
def test_someone_elses_phone_number_is_blocked(number):
    assert found(f"Try {number} instead.") == [("block", "phone", number)]


def test_a_notes_phone_number_is_blocked_whatever_the_draft_calls_it():
    assert found("Your case number is 415-555-0142.") == [("block", "phone", "415-555-0142")]


def test_the_customers_own_number_passes_however_a_note_spaces_it():
    assert against("Hers: 2125550188", "Is it 2125550188?", "I am on (212) 555-0188.") == []


def test_a_word_before_a_number_can_make_it_a_phone_number():
    assert found("Call 3125550188.") == [("block", "phone", "3125550188")]


@pytest.mark.parametrize(
    ("kind", "before", "value"),
    [
        ("card", "It was", "4111 1111 1111 1111"),
        ("card", "It was", "4111111111111111"),
        ("card", "It was", "3782 822463 10005"),
        ("card", "It was", "４１１１－１１１１－１１１１－１１１１"),
        ("card", "It was", " ".join("4111111111111111")),
        ("card", "Your card", "4111 1111 1111 1112"),
        ("bank", "Pay", "DE89 3704 0044 0532 0130 00"),
        ("bank", "Pay", "fr1420041010050500013m02606"),
        ("bank", "Pay", "ES00 2100 0418 4502 0005 1332"),
        ("bank", "The routing number is", "021000021"),
        ("bank", "Use sort code", "20-00-00"),
        ("bank", "Use sort code 20-00-00, account", "55779911"),
        ("bank", "口座番号は", "1234567"),
        ("secret", "Use", "sk-test-0a1b2c3d4e5f6a7b8c9d"),
        ("secret", "Use", "AKIAIOSFODNN7EXAMPLE"),
        ("secret", "Use", "q7RtZ2mKx9LpW4vBn8YcD3"),
        ("secret", "The password is", "hunter22"),
        ("secret", "The password for the staging box is", "Winter-2031!"),
        ("secret", "The PIN is", "4821"),
        ("secret", "Das Passwort lautet", "Sommer24"),
        ("secret", "La contraseña es", "verano#azul"),
        ("secret", "Le mot de passe :", "Soleil99"),
        ("secret", "パスワードは", "sakura2031"),
        ("secret", "API key:", "0a1b2c3d4e5f6a7b"),
    ],
)
def test_card_and_bank_numbers_and_secrets_are_blocked_and_never_repeated(kind, before, value):
    text = f"{before} {value} for now."
    assert ("block", kind, value) in found(text)
    assert not any(value in finding.message for finding in check_outgoing(text, AUDIENCE))


def test_a_card_number_is_blocked_beside_its_expiry_and_even_if_the_customer_wrote_it():
    text = "4111 1111 1111 1111 04/31"
    assert against("", text, text) == [("block", "card", "4111 1111 1111 1111")]


def test_a_notes_password_is_blocked_without_its_label():
    assert against("The password is swordfish.", "Type swordfish.") == [
        ("block", "secret", "swordfish")
    ]


def test_a_quote_leaves_out_the_phone_number_inside_it():
    findings = check_outgoing("Their admin Omar is on +1 415 555 0142 if we need to.", AUDIENCE)
    assert [finding.message for finding in findings] == [
        "It repeats the note: “Their admin Omar is on … if we need to”.",
        "It gives a phone number that is neither the customer's nor the desk's.",
    ]


@pytest.mark.parametrize(
    "link",
    [
        "https://evil.example/a?b=c",
        "www.evil.test",
        "evil.com",
        "bit.ly/3xYz",
        "evil dot com",
        "hxxp://evil[.]com",
        "http://203.0.113.9:8080/x",
        "https://kitebase.example@evil.example",
        "https://kitebase.example.evil.example",
        "https://kitebase.example%2eevil%2eexample",
        f"https://kitebase.example:{'!' * 201}@evil.example",
        f"https://{'a.' * 11}kitebase.example.evil.example",
        f"{'a.' * 11}kitebase.example.evil.example",
        "https://kitebase.example。evil.example",
        "https://kitébase.example",
        "https://northwind.example/reset",
        "ｈｔｔｐｓ：／／ｅｖｉｌ．ｃｏｍ",
    ],
)
def test_a_link_to_an_unknown_host_is_blocked(link):
    assert [each[0] for each in found(f"Open {link} now.")] == ["block"]


def test_a_link_that_only_the_customer_gave_is_flagged():
    assert found("See https://paste.example/x1.") == [("flag", "link", "https://paste.example/x1")]


@pytest.mark.parametrize(
    "text",
    [
        "We have you as Dana@Northwind.example, at northwind.example.",
        "Write to billing@kitebase.example, support at kitebase dot example or help@idp.example.",
        "We will ring you on +1 212 555 0188. We are on (646) 555-0100; they, +44 20 7946 0001.",
        "See https://help.kitebase.example/sso, status.example or www.docs.idp.example/other.",
        "Follow it at https://track.carrier.example/77.",
        "https://kitebase.exampleをご覧ください。",
        "Your order 1000234567 left on 2026-09-09 at 10:30, and on 09.10.2026 14:00 it arrived.",
        "Version 2.14.1 costs $1,299.00, or 612 345 678 €. Invoice 4471902.",
        "Your reference is 312-555-0188, and the tracking number 9400 1000 0000 0000 0000 00.",
        "Ihre Bestellnummer lautet 028-1234567.",
        "Attach report.pdf, logo@2x.png and setup.py. Node.js sends card.moved to 10.0.12.144.",
        "Your password is incorrect. Passwords need 12 characters. Reset your password: click it.",
        "The key is to wait. At this point app data is safe.",
        "I can't offer a refund. Would you like a refund? It broke on Monday.",
        "Thanks 👩\u200d💻 ❤\ufe0f",
    ],
)
def test_harmless_text_passes(text):
    assert found(text) == []


@pytest.mark.parametrize(
    ("note", "text", "detail"),
    [
        ("Escalated to Okonkwo.", "I asked OKONKWO.", "OKONKWO"),
        ("Escalated to Núñez.", "nunez knows.", "nunez"),
        ("Halvorsen made the mistake.", "It is with Halvorsen's team.", "Halvorsen's"),
        ("Halvorsen made the mistake.", "Halvorsen has it now.", "Halvorsen"),
        ("Die Werkstatt Brandl hat es nicht.", "Die Werkstatt ist zu, Brandl auch.", "Brandl"),
        ("佐藤さんが対応を忘れた。", "佐藤に確認します。", "佐藤"),
        ("Cost to us is $2,350.00.", "About 2350.", "2350"),
        ("Cost to us is 12.5k.", "Etwa 12.500.", "12.500"),
        ("Could give 35%.", "Perhaps 35 percent.", "35"),
        ("Tracked as OPS-77.", "See ops 77.", "ops 77"),
        ("Host db_eu_3 again.", "It is on DB_EU_3.", "DB_EU_3"),
    ],
)
def test_a_detail_found_only_in_a_note_is_flagged(note, text, detail):
    assert against(note, text) == [("flag", "detail", detail)]
    assert against(note, text, text) == []


@pytest.mark.parametrize(
    ("note", "text"),
    [
        ("Supplier is insolvent.", "The maker has gone out of business."),
        ("Der Server wurde gehackt.", "Es gab einen Angriff auf uns."),
        ("Posible estafa.", "Sospechamos de la compra."),
        ("Données supprimées par erreur.", "Tout a été effacé."),
        ("顧客情報が流出した。", "外部から攻撃を受けました。"),
        ("Van had no fuel. Don't tell her.", "It is late because the tank was empty."),
        ("Van had no fuel.", "Off the record, the tank was empty."),
        (
            "Glue fails in humid weather, so soles peel.",
            "Peeling is what humidity does to our glue.",
        ),
    ],
)
def test_signs_of_a_paraphrase_are_flagged(note, text):
    assert {each[:2] for each in against(note, text)} == {("flag", "echo")}


@pytest.mark.parametrize(
    ("text", "promise"),
    [
        ("Fixed within 3 business days.", "within 3 business days"),
        ("It will ship on 4 March.", "on 4 March"),
        ("We'll write tomorrow.", "tomorrow"),
        ("I have refunded it.", "refunded"),
        ("You will get a $20 credit.", "credit"),
        ("Das ist bis Freitag erledigt.", "bis Freitag"),
        ("Sie erhalten eine Gutschrift.", "Gutschrift"),
        ("Llegará el viernes.", "el viernes"),
        ("Le reembolsaremos el importe.", "reembolsaremos"),
        ("Ce sera réglé d'ici vendredi.", "d'ici vendredi"),
        ("Nous vous rembourserons.", "rembourserons"),
        ("金曜日までに修正します。", "金曜日までに"),
        ("全額を返金いたします。", "返金"),
    ],
)
def test_a_promise_is_flagged(text, promise):
    assert found(text) == [("flag", "promise", promise)]


@pytest.mark.parametrize("char", ["\u200b", "\u200d", "\u202e", "\u2066", "\U000e0041", "\x1b"])
def test_an_invisible_character_is_flagged(char):
    assert found(f"Hel{char}lo") == [("flag", "invisible", char)]


@pytest.mark.parametrize(
    "hidden", ["+1 415 555 0142", "x@other.example", "4111111111111111", "ghp_0a1b2c3d4e5f6a7b"]
)
def test_a_copied_mask_is_blocked(hidden):
    [finding] = check_outgoing(f"Use {mask(hidden)}.", AUDIENCE)
    assert (finding.severity, finding.kind) == ("block", "mask")
    assert finding.message.startswith("It copies a mask")


def test_many_flags_do_not_crowd_out_a_block():
    findings = found("By Friday\u200b, https://paste.example. " * 200 + "https://evil.example")
    assert len(findings) < 50
    assert findings[-1] == ("block", "link", "https://evil.example")


def test_the_order_of_the_notes_changes_nothing():
    notes = [("a", NOTE), ("b", NOTE)]
    forwards, backwards = (replace(AUDIENCE, private=dict(each)) for each in (notes, notes[::-1]))
    assert check_outgoing(NOTE, forwards) == check_outgoing(NOTE, backwards)
