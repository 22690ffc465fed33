"""Finds promises of a date, a refund or a credit."""

import re
from collections.abc import Iterator
from itertools import groupby

from approvals.policy.outgoing.draft import Draft, Hit
from approvals.policy.outgoing.words import any_of
from approvals.policy.terms import Severity

WEEKDAY = any_of(
    """monday, tuesday, wednesday, thursday, friday, saturday, sunday, montag, dienstag, mittwoch,
    donnerstag, freitag, samstag, sonntag, lunes, martes, miércoles, jueves, viernes, sábado,
    domingo, lundi, mardi, mercredi, jeudi, vendredi, samedi, dimanche"""
)
MONTH = any_of(
    """jan, januar*, feb, februar*, march, apr, april, may, june, july, aug, august, sep, sept,
    september, oct, october, nov, november, dec, december, märz, mai, juni, juli, oktober, dezember,
    enero, febrero, marzo, abril, mayo, junio, julio, agosto, septiembre, octubre, noviembre,
    diciembre, janvier, février, mars, avril, juin, juillet, août, septembre, octobre, novembre,
    décembre"""
)
SOON = any_of(
    """today, tonight, tomorrow, noon, eod, this week, next week, next month, this afternoon,
    this evening, the weekend, end of day, end of the day, end of the week, end of this week,
    end of next week, end of the month, heute, morgen, übermorgen, nächste woche, nächster woche,
    ende der woche, monatsende, hoy, mañana, esta semana, próxima semana, semana que viene,
    aujourd'hui, demain, ce soir, cette semaine, semaine prochaine, fin de la semaine"""
)
DAY = (
    rf"(?:(?:next |this )?{WEEKDAY}|{SOON}|\d{{4}}-\d\d-\d\d|\d\d?[./]\d\d?[./](?:20)?\d\d\b"
    r"|\d\d\.\d\d\.(?!\d)"
    rf"|\d\d?(?:st|nd|rd|th|er|\.)? (?:of |de )?{MONTH}|{MONTH} \d\d?(?:st|nd|rd|th)?\b"
    r"|\d\d?(?:st|nd|rd|th)\b|\d\d?(?::\d\d)? ?[ap]m\b)"
)
PERIOD = r"(?:the next |a few |\w{1,10}(?:-\d\d?| to \w{1,5})? )(?:business |working )?" + any_of(
    """minutes, hour*, day*, week*, month*, stunde*, tag, tage*, werktag*, woche*, hora*, día*,
    semana*, heure*, jour*, semaine*"""
)
BY = any_of("by, no later than, bis, bis zum, spätestens, antes del, a más tardar, d'ici")
WITHIN = any_of("within, innerhalb von, binnen, en un plazo de, dentro de, sous, d'ici")
ON = any_of("on, before, until, in, am, el, para el, en, le, dans, avant")
JAPANESE_DAY = (
    r"(?:明日|明後日|本日|今日|今週|来週|今月|来月|月末|週末|[月火水木金土日]曜日?|\d\d?月\d\d?日)"
)
DEADLINE = re.compile(
    rf"{BY} (?:the |el |le |la |am )?(?:{DAY}|{MONTH})|{WITHIN} {PERIOD}"
    rf"|{JAPANESE_DAY}(?:まてに|中に)|\d{{1,3}}(?:営業日|日|時間|週間)以内"
)
WHEN = re.compile(rf"(?:{ON} (?:the )?)?{DAY}|{ON} {PERIOD}|{JAPANESE_DAY}")
WILL = re.compile(
    any_of(
        """will, shall, i'll, we'll, it'll, you'll, they'll, going to, expect*, promise*,
        guarantee*, arrives, should be, should arrive, scheduled, wird, werden, werde, erhalten,
        bekommen, kommt, melde*, erstatten, vamos a, va a, voy a, allons, vais, va, します, 予定"""
    )
    # The future tense of Spanish and French.
    + r"|(?<=[a-z])(?:[aei]r(?:a|an|emos|ons|ont|ez|ai)|(?<=[vd])r(?:a|an|ez|ons))\b"
)
DONE = re.compile(
    any_of(
        """i've, we've, i have, we have, has been, have been, i can, we can, i'm, we're, we are,
        issued, approved, on its way, habe, haben, wurde, schreiben, hemos, he, avons, j'ai,
        しました"""
    )
)
MONEY = re.compile(
    any_of(
        """refund*, reimburs*, money back, credited, a credit, store credit, account credit,
        credit you*, credit of, in credit, credit to, credit on, compensat*, voucher, waive*,
        free month, erstatt*, rückerstatt*, zurückerstatt*, gutschrift, gutgeschrieben, gutschein,
        reembols*, devolveremos, abonar*, abono, descontar*, rembours*, un avoir, crédité*,
        créditer*, 返金, 払い戻, 補償, クーポン"""
    )
    + r"|(?<=\d )credit\b"
)
NOT = re.compile(
    any_of("not, cannot, can't, won't, unable, nicht, kein*, no podemos, no se, pas, ません, かね")
)
NEGATION_REACH = 30


def promises(draft: Draft) -> Iterator[Hit]:
    folded = draft.folded
    for match in DEADLINE.finditer(folded):
        yield Hit("promise", Severity.FLAG, "It promises a date", match.span())
    for pattern, message, signs in (
        (WHEN, "It promises a date", [WILL]),
        (MONEY, "It promises a refund or a credit", [WILL, DONE]),
    ):
        matches = pattern.finditer(folded)
        for (start, end), found in groupby(matches, key=lambda m: draft.sentence(m.start())):
            sentence = folded[start:end].rstrip()
            if sentence.endswith("?") or not any(sign.search(sentence) for sign in signs):
                continue
            for match in found:
                before = max(start, match.start() - NEGATION_REACH)
                if pattern is WHEN or not NOT.search(folded, before, min(end, match.end() + 8)):
                    yield Hit("promise", Severity.FLAG, message, match.span())
