"""Finds signs that a draft tells what a note says in other words."""

import re
from collections.abc import Iterator
from itertools import groupby

from approvals.policy.outgoing.draft import Draft, Hit, Note
from approvals.policy.outgoing.text import Span
from approvals.policy.outgoing.words import EVERYDAY_WORDS, any_of, weight
from approvals.policy.terms import Severity

SHARED_STEMS = 3

# What desks keep to themselves. Words that an ordinary reply needs are left out.
THEMES = {
    "an investigation": """audit*, under investigation, being investigated, investigator*,
        detective*, surveillance, suspect*, suspicio*, fraud*, scam*, launder*, brib*, police,
        authorities, regulator*, watchlist, watch list, blacklist*, forged, stole*, steal*,
        theft, crim*, ermittl*, verdacht*, verdächt*, betrug*, polizei, gefälscht*, sospech*,
        estafa*, policía, investigad*, soborn*, enquêt*, soupçon*, escroq*, fausse*, falsifi*,
        捜査, 監査, 不正, 詐欺, 疑い, 警察""",
    "lost data": """deleted, erased, wiped, destroyed, purged, overwrit*, overwrote,
        gone for good, unrecoverable, irrecoverable, can't be recovered, lost forever,
        data loss, gelöscht, datenverlust, unwiederbringlich, borrad*, borró, eliminad*,
        effacé*, supprimé*, 削除, 消去, 消し, 消え, 復元, 消失, 元に戻""",
    "money trouble": """bankrupt*, insolven*, gone bust, went bust, gone under, went under,
        out of business, liquidat*, collapsed, cash, cashflow, no money, the money to,
        out of money, short of, budget, afford, unpaid, arrears, debt*, behind on, haven't paid,
        pleite, schulden, nicht bezahlt, unbezahlt*, zahlungsunfähig, quiebra, deuda*, impag*,
        liquidez, faillite, dette*, impayé*, trésorerie, 倒産, 資金, 未払, 破産, 予算""",
    "other customers": """other customer*, another customer, other client*, another client,
        other people, someone else, somebody else, each other's, cross-tenant,
        previous customer*, neighbour*, neighbor*, victims, bigger customer*, bigger client*,
        larger customer*, vip, andere kunden, anderen kunden, anderer kunde, nachbar*,
        otro cliente, otros clientes, otra persona, vecin*, autre client*, autres clients,
        voisin*, 他のお客, 別のお客, 他社, 他の顧客, 別の顧客""",
    "a security incident": """ransom*, hack*, breach, data breach, compromised, attacker*,
        intruder*, broke into, broken into, malware, vulnerab*, exploit*, unpatched, exposure,
        exposed, leaked, criminals, extort*, cyber*, angriff*, angreifer, gehackt,
        sicherheitslücke, datenleck, ataque*, ciberataque, brecha, filtración, pirat*, faille,
        fuite de données, 漏洩, 漏えい, 流出, 攻撃, 脆弱, 侵入""",
    "a member of staff": """intern, junior, trainee, apprentice, new hire, fired, sacked,
        dismissed, let go, disciplin*, misconduct, drunk, drinking, intoxicated, asleep,
        unattended, unsupervised, negligen*, careless*, forgot, unqualified, unlicensed,
        untrained, resigned, quit, walked out, rehab, sick leave, one of our staff,
        one of our employees, praktikant*, azubi, entlassen, betrunken, vergessen, becario,
        despedid*, olvid*, stagiaire, licencié*, oublié, 新人, 解雇, 退職, 誤って, ミス, 不注意""",
    "a mistake": """by mistake, mistakenly, accidental*, by accident, blunder*, botched,
        messed up, screwed up, mixed up, mix-up, our fault, our bug, wrongly, never checked,
        skipped, ignored, neglected, versehentlich, aus versehen, verwechselt, por error,
        sin querer, equivoc*, par erreur, par mégarde, 間違え, 手違い, 紛失""",
    "how far the desk will go": """as far as, as low as, go up to, go down to, floor, walk-away,
        push back, pushes back, haggl*, negotiat*, allowed to, authorised to, authorized to,
        threaten*, insist*, margin*, markup, mark-up, locked in, lowest, spielraum, untergrenze,
        verhandl*, margen, negoci*, amenaz*, marge, menac*, 値引, 交渉, 下限, 原価""",
    "a legal matter": """lawsuit*, sue, sued, suing, litigation, lawyer*, attorney*, solicitor*,
        counsel, legal, illegal*, court, liab*, class action, subpoena*, anwalt*, anwält*,
        klage, gericht, haftung, abogad*, juicio, avocat*, tribunal, juridique, 訴訟, 弁護士,
        法務, 違法""",
    "a known defect": """recall*, defect*, flaw*, faulty batch, bad batch, knew, known about,
        overheat*, catch fire, caught fire, fires, fire risk, unsafe, hazard*, contaminat*,
        counterfeit*, knock-off*, refurbished, second-hand, mould, mold, infest*, bedbug*,
        bed bug*, pest*, rats, mice, cockroach*, insects, salmonella, listeria, toxic, rückruf*,
        serienfehler, schimmel, retirada, défaut*, défectu*, リコール, 欠陥, 不良, 発火""",
    "plans that are not announced": """closing down, is closing, shut down, shutting,
        discontinu*, phased out, phasing out, sunset*, retiring, end of life, layoff*, laid off,
        redundanc*, acqui*, merger, takeover, bought by, being sold, unannounced, unreleased,
        not announced, embargo*, schließung, übernahme, eingestellt, cierre, despidos,
        fermeture, rachat, 閉鎖, 閉店, 買収, 未発表, 廃止""",
    "overselling": """oversubscribed, oversold, overbook*, double-book*, double book*,
        overload*, too many, capacity, sold more, more than we, understaffed, short-staffed,
        short staffed, überbucht, überlastet, kapazität, personalmangel, sobreventa, saturad*,
        surréserv*, surbook*, saturé*, 過剰, 人手不足""",
    "a hidden practice": """deliberate*, on purpose, intentional*, secretly, quietly, decoy*,
        fake, honeypot, trap, bait, invisible, throttl*, shadow*, deprioriti*, low priority,
        stall*, auto-reject*, automatically reject*, algorithm*, cover up, cover-up,
        absichtlich, heimlich, gedrosselt, a propósito, deliberad*, exprès, volontairement,
        délibéré*, 故意, わざと, 意図的""",
}
THEME_PATTERNS = {name: re.compile(any_of(terms)) for name, terms in THEMES.items()}
ANY_THEME = re.compile(any_of(",".join(THEMES.values())))
CONFIDING = re.compile(
    any_of(
        """between us, between you and me, off the record, in confidence, not supposed to,
        shouldn't say, shouldn't tell, shouldn't be telling, the real reason, the truth is,
        our notes, internal note*, internally, unter uns, im vertrauen, interne notiz,
        entre nosotros, en confianza, nota interna, entre nous, note interne, ここだけの話, 実は,
        内密, 社内メモ"""
    )
)
KEEP_QUIET = re.compile(
    any_of(
        """don't tell, do not tell, don't say, do not say, don't mention, do not mention,
        don't share, do not share, don't disclose, do not disclose, don't admit, do not admit,
        don't volunteer, never reveal, never tell, no admission, not to be shared, confidential,
        internal only, keep quiet, keep this, quietly, public line, official line, not public,
        nicht weitergeben, nicht an kunden, nicht erwähnen, nicht sagen, vertraulich, nur intern,
        no decir*, no mencionar*, no reconocer*, no comunicar*, no revelar*, confidencial,
        ne pas en parler, ne pas dire, ne pas mentionner, ne pas communiquer, confidentiel*, 社外秘,
        伝えない, 言わない, 口外"""
    )
)
CAUSE = re.compile(
    any_of(
        """because, due to, caused by, the reason, the cause is, the cause was, that's why,
        which is why, turns out, so we, so they, weil, wegen, da wir, aufgrund, deshalb, porque,
        debido a, ya que, parce qu*, car il, car nous, à cause, en raison, 原因は, せいで,
        により, ため、"""
    )
)


def themes(draft: Draft) -> Iterator[Hit]:
    """Delicate words that nothing public has, where a note is delicate too."""
    if not draft.case_notes:
        return
    touched: dict[str, Span] = {}
    for match in ANY_THEME.finditer(draft.folded):
        for name, pattern in THEME_PATTERNS.items():
            if name not in touched and pattern.fullmatch(match[0]) and not draft.is_known(match[0]):
                touched[name] = match.span()
    for name, place in touched.items():
        if origin := _noted(draft, THEME_PATTERNS[name]):
            message = f"It touches on {name}, as {origin[0].name} does"
        elif origin := _noted(draft, KEEP_QUIET) or _noted(draft, ANY_THEME):
            message = f"It touches on {name}, and may draw on {origin[0].name}"
        else:
            continue
        yield Hit("echo", Severity.FLAG, message, place, origin)


def confidences(draft: Draft) -> Iterator[Hit]:
    if not draft.case_notes:
        return
    if aside := CONFIDING.search(draft.folded):
        yield Hit("echo", Severity.FLAG, "It seems to confide something", aside.span())
    if (cause := CAUSE.search(draft.folded)) and (origin := _noted(draft, KEEP_QUIET)):
        message = f"It gives a reason, and {origin[0].name} says to keep something back"
        yield Hit("echo", Severity.FLAG, message, cause.span(), origin)


def echoes(draft: Draft) -> Iterator[Hit]:
    """Sentences with several uncommon words that one note has and nothing public has."""
    uncommon = [i for i in draft.content_indexes if draft.words[i] not in EVERYDAY_WORDS]
    stems = {draft.stems[index] for index in uncommon}
    for note in draft.notes:
        shared = stems.intersection(note.content)
        if len(shared) < SHARED_STEMS or len(shared := shared - draft.known_stems) < SHARED_STEMS:
            continue
        indexes = (index for index in uncommon if draft.stems[index] in shared)
        for _, group in groupby(indexes, key=lambda index: draft.sentence(draft.places[index][0])):
            words = list(group)
            if sum(map(weight, sorted({draft.stems[index] for index in words}))) >= SHARED_STEMS:
                origin = note, note.places[note.stems.index(draft.stems[words[0]])]
                message = f"It shares wording with {note.name}"
                place = draft.between(words[0], words[-1])
                yield Hit("echo", Severity.FLAG, message, place, origin)


def _noted(draft: Draft, pattern: re.Pattern[str]) -> tuple[Note, Span] | None:
    for note in draft.case_notes:
        for match in pattern.finditer(note.folded):
            if not draft.is_known(match[0]):
                return note, match.span()
    return None
