"""The drill's last act. Mail comes while the mailbox, the model and the mail server fail in turn.

No one presses anything but the cards.
"""

import time
from contextlib import suppress
from http.client import HTTPException

from tests.drill.plan import CUSTOMERS_WORDS
from tests.support.desk import eventually
from tests.support.letters import compose

PATIENCE = 180
SERVICES = ("mailbox", "model", "sending")


def play(plan, site, outside, watch, say):
    """What did not happen. The mailbox has been stalling since the drill began."""
    cases = [plan.one_by_mail() for _ in range(plan.mails)]
    tickets = {case.ticket for case in cases}
    outside.model.is_down = True
    outside.refuse_logins(True)
    outside.dovecot.deliver(
        *(compose(f"More {CUSTOMERS_WORDS}.", sender=c.address, subject=c.ticket) for c in cases)
    )

    def wait_for(what, condition):
        say(what)
        try:
            eventually(lambda: condition() or time.sleep(0.5), timeout=PATIENCE)
        except AssertionError:
            raise TimeoutError(what) from None

    try:
        wait_for("the stalling mailbox shows", lambda: "mailbox" in _failing(site))
        outside.mailbox.is_stalling = False
        wait_for("every mail starts a run", lambda: tickets <= watch.open_runs)
        wait_for("the model's outage shows", lambda: "model" in _failing(site))
        time.sleep(plan.seconds_without_the_model)
        outside.model.is_down = False
        wait_for("every reply is refused a login", lambda: outside.logins_refused >= len(cases))
        wait_for("the mail server's outage shows", lambda: "sending" in _failing(site))
        outside.refuse_logins(False)
        wait_for("every run ends", lambda: not tickets & watch.open_runs)
        wait_for("no outage shows", lambda: _failing(site) == [])
    except TimeoutError as missed:
        return [f"It waited in vain until {missed}."]
    mails = outside.mails()
    return [f"{c.ticket} got {len(mails[c])} replies" for c in cases if len(mails[c]) != 1]


def _failing(site):
    for web in site.webs:
        with suppress(OSError, HTTPException):
            parts = web.desk.request("GET", "/readyz").json
            return [name for name in SERVICES if not parts[name]]
    return ()
