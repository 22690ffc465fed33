"""Word lists in English, German, Spanish, French and Japanese, and patterns made from lists."""

import re
from functools import lru_cache
from itertools import groupby

from approvals.policy.outgoing.text import HAN, HIRAGANA, SOUTHEAST_ASIAN, UNSPACED, Text

STEM_LETTERS = 6
ENDING = re.compile(r"(?<=\w{3})(?:'s|ment|ness|ity|ing|ung|ed|es|en|ly|(?<!s)s|e)$")
IS_UNSPACED = re.compile(f"[{UNSPACED}]")
IS_HIRAGANA = re.compile(f"[{HIRAGANA}]")
IS_HAN = re.compile(f"[{HAN}]")
IS_SOUTHEAST_ASIAN = re.compile(f"[{SOUTHEAST_ASIAN}]")


def set_of(words: str) -> frozenset[str]:
    return frozenset(Text(words).folded.split())


def any_of(terms: str) -> str:
    """A pattern for folded text, from terms with commas between. A final * takes any ending."""
    folded = sorted(" ".join(term.split()) for term in Text(terms).folded.split(","))
    unspaced = [re.escape(term) for term in folded if IS_UNSPACED.match(term)]
    spaced = [term for term in reversed(folded) if term and not IS_UNSPACED.match(term)]
    # Grouped by first letter, a long list costs about as much to search for as a short one.
    groups = (
        f"{re.escape(letter)}(?:{'|'.join(_rest(term) for term in group)})"
        for letter, group in groupby(spaced, key=lambda term: term[0])
    )
    pattern = f"(?<![a-z0-9])(?:{'|'.join(groups)})(?![a-z])"
    if unspaced:
        pattern += f"|(?=[^ -~])(?:{'|'.join(reversed(unspaced))})"
    return f"(?:{pattern})"


def _rest(term: str) -> str:
    return re.escape(term[1:]).replace(r"\*", "[a-z]*+")


@lru_cache(maxsize=16384)
def stem(word: str) -> str:
    """What a word has in common with its other forms; nothing, if it carries no meaning alone."""
    if word in FUNCTION_WORDS or IS_HIRAGANA.match(word):
        return ""
    if word[0].isdigit() or IS_UNSPACED.match(word):
        return word
    return ENDING.sub("", word)[:STEM_LETTERS]


def weight(word: str) -> float:
    """How much of a word this is: where a script has no spaces, a character is taken for a part."""
    if IS_HAN.match(word):
        return 0.55
    return 0.3 if IS_SOUTHEAST_ASIAN.match(word) else 1


GERMAN = set_of(
    """aber als auch auf aus bei beim bis bitte da dann das dass dem der diese dieser dieses durch
    ein eine einem einen einer eines für habe haben hatte ich ihm ihn ihnen ihr ihre ihrem ihren
    ihrer im ist kann können mich mir mit nach nicht noch nur oder schon sehr sein seine sich sie
    sind über um und uns unser unsere vom von vor weil wenn werden wie wir wird wurde wurden zu zum
    zur"""
)
FUNCTION_WORDS = GERMAN | set_of(
    """a about after again all also am an and any are as at be because been before being but by can
    could did do does for from had has have he he's her here him his how i i'd i'll i'm i've if in
    into is it it's its just may me might more my now of off on one only or our out over please she
    she's should so some still than that that's the their them then there there's these they
    they're they've this those to too until up us very was we we'd we'll we're we've were what when
    where which while who why will with would you you'll you're you've your yours
    den des die er es hat war
    al como con de del el ella en era esta estan este esto fue ha han hay he hemos la las le les lo
    los mas mi muy nos nuestra nuestro o para pero por porque que se ser si son su sus un una uno
    usted y ya
    au aux avec avez avons c ce ces cette d dans du elle est et été être il ils j je l leur lui m
    ma mais mes mon n ne nos notre nous ont ou par pour qu qui s sa ses sont sur tous tout très une
    vos votre vous"""
)
CALENDAR_WORDS = set_of(
    """monday tuesday wednesday thursday friday saturday sunday january february march april
    june july august september october november december today tomorrow yesterday morning day
    days week weeks month months year time hours minutes montag dienstag mittwoch donnerstag
    freitag samstag sonntag januar februar märz mai juni juli oktober dezember heute morgen
    gestern hoy mañana ayer días demain hier jours afternoon evening lunes martes miércoles
    jueves viernes sábado domingo lundi mardi mercredi jeudi vendredi samedi dimanche"""
)
EVERYDAY_WORDS = CALENDAR_WORDS | set_of(
    """hi hello dear thanks thank sorry regards best yes no not never nothing don't can't won't
    ok okay fyi mr mrs ms dr id pdf url faq usd eur gbp utc pm customer customers support team
    service help ticket account order invoice refund payment price billing sales finance legal
    engineering manager admin user email mail phone call message reply update status issue
    problem fix error check review request need needs want wants ask asked tell told know let
    look send sent get got give take make use try see keep start wait work new old first last
    next same other both once live free plan pro note address number password reset link page
    site app data store shop delivery return replacement report test two three four five six ten
    many most each every few several anything everything something someone anyone good great
    sure happy glad unfortunately however meanwhile otherwise since without under orders refunds
    payments hallo danke herr frau kunde kundin kunden bestellung rechnung konto lieferung frage
    fragen bedarf erhalt eingang hola gracias señor señora cliente pedido factura cuenta bonjour
    merci monsieur madame client cliente commande facture compte pas
    アカウント パスワード メール アドレス メールアドレス サービス サポート システム
    ログイン エラー データ ページ サーバー キャンセル アップデート バージョン ステータス
    チケット スタッフ ユーザー プラン カード アプリ ファイル"""
)
