"""What the desk's mail provider found: whether a mail is spam, and whether its sender is real."""

import re
from email.message import MIMEPart

from django.conf import settings

from kitebase.desk.mail import mime
from kitebase.desk.mail.addresses import domains_of
from kitebase.desk.models import Authentication

SPAM = {
    "X-Spam-Flag": r"yes|true",
    "X-Spam-Status": r"yes",
    "X-Spam": r"yes|true",
    "X-Spamd-Result": r"default: true",
    "X-Rspamd-Action": r"add header|rewrite subject|quarantine|reject",
    "X-Bogosity": r"spam|yes",
    "X-DSPAM-Result": r"spam",
    "X-Gm-Spam": r"1",
    "X-Gm-Phishy": r"1",
    "X-MS-Exchange-Organization-SCL": r"[5-9]",
    # With DIR:OUT, it is what the sender's own provider thought.
    "X-Forefront-Antispam-Report": (
        r"(?!.*\bDIR:OUT)(.*; ?)?(SFV:(SPM|SKS|SKB)|SCL:[5-9]|CAT:(H?PHI?SH|H?SPM|SPOOF|MALW))"
    ),
}
# Microsoft mostly gives no name.
NAMES = {"google": ("mx.google.com",), "microsoft": ("", "mx.microsoft.com")}
TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|\\.|[();="]|[^\s();="\\]+', re.DOTALL)
FAILURES = (["dmarc", "=", "fail"], ["compauth", "=", "fail"])


def is_spam(mail: MIMEPart) -> bool:
    """Any copy of a header counts, since a sender can add one that says no."""
    return any(
        re.match(rf"({sign})\b", " ".join(value.split()), re.IGNORECASE)
        for name, sign in SPAM.items()
        for value in mime.as_written(mail, name)
    )


def authentication_of(mail: MIMEPart, author: str) -> Authentication:
    """Only the topmost result is the provider's. Any below it may have come with the mail."""
    provider = settings.MAIL_PROVIDER
    topmost = "".join(mime.as_written(mail, "Authentication-Results")[:1]).lower()
    results, is_whole = _results(topmost)
    name = "" if "=" in results[0] else "".join(results[0][:1]).strip('"')
    if not provider or name not in NAMES.get(provider, (provider,)):
        return Authentication.NONE
    if not is_whole:
        # A sender's stray quote or bracket must not hide a failure.
        has_failed = any("".join(failure) in topmost for failure in FAILURES)
        return Authentication.FAIL if has_failed else Authentication.NONE
    if any(result[:3] in FAILURES for result in results):
        return Authentication.FAIL
    match [result for result in results if result[:1] == ["dmarc"]]:
        case [["dmarc", "=", "pass", *details]] if author and _is_about(author, details):
            return Authentication.PASS
    return Authentication.NONE


def _results(header: str) -> tuple[list[list[str]], bool]:
    """The words of each result without its comments, and whether all that was opened is closed.

    Providers copy the sender's address into a comment as it is, so quotes count there too.
    """
    results: list[list[str]] = [[]]
    depth = 0
    for token in TOKEN.findall(header):
        depth += (token == "(") - (token == ")")
        if token == '"' or depth < 0:
            return results, False
        if depth or token == ")":
            continue
        if token == ";":
            results.append([])
        else:
            results[-1].append(token)
    return results, not depth


def _is_about(author: str, details: list[str]) -> bool:
    named = [
        value.strip('"')
        for key, sign, value in zip(details, details[1:], details[2:], strict=False)
        if (key, sign) == ("header.from", "=")
    ]
    return len(named) == 1 and named[0].rpartition("@")[2] in domains_of(author)
