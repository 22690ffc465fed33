"""Where each release's files are, and what its stored desks have in common."""

from pathlib import Path

from tests.support.desk import Desk

FOLDER = Path(__file__).parent
RELEASES = sorted(FOLDER.glob("[0-9]*/"))

SECRET_KEY = "made up for the stored desks"
MAIL_TOKEN = "made up for the stored desks' webhook"

PAUSED = "KITE-142"
"""Its run waits on a reply's card."""
REFUNDED = "KITE-138"
"""Its refund has priya's approval, and needs another manager's."""
QUEUED = "KITE-141"
"""Its reply is approved, and the mail server has put it off."""
ERASED = "KITE-140"
"""Its run had ended, and then its customer was erased."""
ATTACHED = "KITE-144"
ATTACHMENT = bytes(range(256))


def connected_desk(home, smtp, billing, **options):
    return Desk(
        home,
        KITEBASE_SECRET_KEY=SECRET_KEY,
        KITEBASE_MAIL_TOKEN=MAIL_TOKEN,
        EMAIL_URL=smtp.url,
        BILLING_URL=billing.url,
        BILLING_SECRET=billing.secret,
        **options,
    )


def public_names(desk):
    """Those of the version that the desk's command runs."""
    script = f"import runpy; runpy.run_path({str(FOLDER / 'names.py')!r}, run_name='__main__')"
    return desk.run("shell", "--no-imports", "--command", script).stdout
