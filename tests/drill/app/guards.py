"""The guards that `--without` takes out of the desk, to show that the drill can fail."""

from unittest.mock import patch
from uuid import uuid4


def _replace(name, value):
    """It raises if the name has gone, so a rename can't leave the guard in place unnoticed."""
    return lambda: patch(name, value).start()


GUARDS = {
    "no-resend": _replace("kitebase.desk.tools.reply.ReplyToCustomer.idempotent", True),
    "idempotency-key": _replace(
        "kitebase.desk.tools.refund.IssueRefund.key", property(lambda _: uuid4().hex)
    ),
    "authority": _replace("approvals.policy.terms.Role.covers", lambda *_: True),
    "sweep": _replace("agent.runs.sweep", lambda: None),
}
