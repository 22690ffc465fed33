"""Finds keys and passwords, by their own form or by the words that announce them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from approvals.policy.outgoing.text import Span, Text
from approvals.policy.outgoing.words import EVERYDAY_WORDS, FUNCTION_WORDS, any_of, set_of

KEY = re.compile(
    r"-----begin [a-z ]{0,20}private key-----[a-z0-9+/=\s]*+(?:-----end [a-z ]{1,31}-----)?"
    r"|(?<![a-z0-9_-])(?:(?:[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-"
    r"|shpat_|aiza)[\w-]{10,}+|(?:sk-|npm_|hf_)(?=[a-z_-]{0,40}\d)[\w-]{16,}+"
    r"|a[ks]ia(?=[a-z]{0,15}\d)[a-z0-9]{16}\b|eyj[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+)",
    re.ASCII,
)
IN_URL = re.compile(r"://[^\s/:@]{0,100}+:([^\s/@\[]{1,200}+)@")
PASSWORD = any_of(
    """password, passphrase, passcode, passwd, pwd, pw, pin, cvv, cvc, otp, access code,
    override code, security code, recovery code, backup code, door code, verification code,
    passwort, kennwort, zugangscode, geheimzahl, contraseña, clave, código de acceso, mot de passe,
    mdp, code d'accès, パスワード, 暗証番号, パスコード"""
)
TOKEN = any_of(
    """key, apikey, token, secret, bearer, basic, credential*, schlüssel, llave, clé, jeton, キー,
    トークン"""
)
LOGIN = any_of("login, access, creds, credentials, zugang*, acceso, accès, identifiants")
LABEL = re.compile(f"(?P<password>{PASSWORD})|(?P<token>{TOKEN})|(?P<login>{LOGIN})")
VALUE = r"(?P<quote>[\"'`「])?(?P<value>[!#-&(-;=?-Z^_a-~]{3,200}+)"
IS = r"(?:[\"']? ?[:=]\s{0,2}| (?:is|was|to|ist|lautet|es|est)(?: now| still)? ?:? | ?[はか] ?)"
AFTER_LABEL = (
    re.compile(rf"(?P<sign>{IS}| ?){VALUE}"),
    re.compile(rf"(?: [\w'-]{{1,20}}+){{1,5}}?(?P<far>{IS}){VALUE}"),
)
AFTER_LOGIN = re.compile(rf"{IS}[\w.@-]{{2,60}}+ / {VALUE}")
PASSPHRASE = re.compile(rf"{IS}[\"`「](?P<value>[^\"`」\[\n]{{4,80}}+)[\"`」]")
NEXT_PARAMETER = re.compile(r"&\w+=")
CLAUSE_END = re.compile(r"[.,;\n]|$|てす| and ")
NO_SECRET = re.compile(
    r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d{4}-\d\d-\d\d.*|\d\d?[:./]\d\d?(?:[:./]\d+)?"
    r"|v?\d+(?:\.\d+)+|\d\d?(?:-\d\d?|\+|-[a-z]+)|[a-z]+://.*|[/${(].*|[*x.]+|.+@.+\.[a-z]+"
    r"|kite-\d+|2fa|(?:sha|aes|rsa|utf)-?\d+"
)
STATES = set_of(
    """blank case-sensitive correct different empty fine forgotten good hidden incorrect invalid
    long lost none null right safe secure set short strong temporary true false unknown valid weak
    wrong abgelaufen falsch gesperrt korrekt richtig sicher ungültig correcta incorrecta segura
    temporal válida expiré invalide valide"""
)


@dataclass(frozen=True)
class Secret:
    place: Span
    value: str
    sure: bool = True
    """False for a plain word: "the password is swordfish" reads like "the password is awful"."""


def find_secrets(text: Text) -> Iterator[Secret]:
    folded = text.folded
    for key in KEY.finditer(folded):
        yield Secret(key.span(), key[0])
    for url in IN_URL.finditer(folded):
        yield Secret(url.span(1), url[1])
    for label in LABEL.finditer(folded):
        if label.lastgroup == "password" and (quoted := PASSPHRASE.match(folded, label.end())):
            if quoted["value"] not in STATES:
                yield Secret(quoted.span("value"), quoted["value"])
            continue
        for pattern in [AFTER_LOGIN] if label.lastgroup == "login" else AFTER_LABEL:
            match = pattern.match(folded, label.end())
            if match and (secret := _announced(text, label, match)):
                yield secret
                break


def _announced(text: Text, label: re.Match[str], match: re.Match[str]) -> Secret | None:
    value = NEXT_PARAMETER.split(match["value"])[0].rstrip(".,;:?)}")
    start, end = match.start("value"), match.start("value") + len(value)
    joined = start == label.end() and label[0].isascii()
    if len(value) < 3 or joined or value[0] in "_-" or NO_SECRET.fullmatch(value):
        return None
    has_digit = any(char.isdigit() for char in value)
    has_capital = bool(re.search("[a-z][A-Z]", text.cased[start:end]))
    if label.lastgroup == "token":
        is_key = len(value) >= 12 and (has_digit or has_capital) and not value.isdigit()
        return Secret((start, end), value) if is_key else None
    sign = match.groupdict().get("sign", "").strip(" \"'")
    if has_digit:
        long_enough = len(value) >= 4 or label[0].startswith("cv")
        return Secret((start, end), value) if long_enough else None
    if sign == "=" or (sign and (has_capital or re.search(r"\w[!#$%&*@^]+\w", value))):
        return Secret((start, end), value)
    ordinary = any(value in words for words in (STATES, FUNCTION_WORDS, EVERYDAY_WORDS))
    if ordinary or value.endswith(("ed", "ing")) or not CLAUSE_END.match(text.folded, end):
        return None
    given = label.lastgroup == "login" or (sign not in {"", "to"} and label[0] != "clave")
    return Secret((start, end), value, sure=False) if given else None
