"""All that the seed decides: each run's story and mishap, and the faults between them."""

import random
from dataclasses import dataclass
from enum import StrEnum

CUSTOMERS_WORDS = "marmalade"
"""It is in every ticket and every reply, and must be in no log."""
TEAM = {"sam": "reviewer", "noor": "reviewer", "priya": "manager", "lena": "manager"}
MANAGERS = ("priya", "lena")
SMALL, MIDDLING, LARGE = "4.00", "60.00", "700.00"
MANAGERS_NEEDED = {SMALL: 0, MIDDLING: 1, LARGE: 2}
POLICY = """
format = 1

[[rule]]
name = "small-refunds"
tool = "issue_refund"
when = "amount <= 5"
verdict = "run"

[[rule]]
name = "large-refunds"
tool = "issue_refund"
when = "amount > 500"
verdict = "ask"
approvers = "manager"
approvals = 2

[budget]
usd_per_day = 10000
"""
LONG_FROM = 200
"""A drill of this many runs has time for what takes minutes: long stalls and a deadly run."""
RUNS_FOR_A_FAULT = 40
MOST_IGNORED = 30
"""Runs, roughly. Their cards are listed again at every look at the queue."""


class Fault(StrEnum):
    """It strikes the whole desk."""

    KILL_WORKER = "worker killed"
    STOP_WORKER = "worker told to stop"
    KILL_WEB = "web process killed"
    FLUSH_REDIS = "Redis flushed"
    RESTART_REDIS = "Redis killed"
    RESTART_POSTGRES = "PostgreSQL crashed"


class Mishap(StrEnum):
    """It befalls one run."""

    RATE_LIMIT = "model answered 429"
    OVERLOAD = "model answered 529"
    STALL = "model stalled"
    MAIL_DEFERRED = "mail answered 451"
    MAIL_DROPPED = "SMTP dropped before taking the mail"
    MAIL_UNANSWERED = "SMTP dropped after taking the mail"
    MAIL_KILLS = "worker killed as its mail was taken"
    PAY_REFUSED = "billing answered 503"
    PAY_UNANSWERED = "billing hung up after paying"
    PAY_KILLS = "worker killed as its refund was paid"


DEADLY = (Mishap.MAIL_KILLS, Mishap.PAY_KILLS)
OF_REFUNDS = (Mishap.PAY_REFUSED, Mishap.PAY_UNANSWERED, Mishap.PAY_KILLS)


@dataclass(frozen=True)
class Case:
    """One ticket, with a customer, an order and a run of its own."""

    number: int
    refund: str = ""
    assigns: bool = False
    mishap: Mishap | None = None
    ignored: bool = False
    """No one answers its cards."""
    by_mail: bool = False
    """Its customer's mail starts its run, during the outages."""
    breaks: str = ""
    """The tool of `app/tools.py` that it calls."""

    @property
    def ticket(self):
        return f"KITE-{self.number}"

    @property
    def address(self):
        return f"customer{self.number}@drill.example"

    @property
    def order(self):
        return f"o_{self.number}"

    @property
    def draft(self):
        return f"Thank you for writing about the {CUSTOMERS_WORDS}, in {self.ticket}."


class Plan:
    def __init__(self, seed, runs):
        self.seed, self.is_long = seed, runs >= LONG_FROM
        self.mails, self.seconds_without_the_model = (20, 120) if self.is_long else (3, 3)
        dice = self.dice("plan")
        broken = ["raise_error", "kill_worker"] if self.is_long else ["raise_error"]
        self.cases = [Case(number, breaks=tool) for number, tool in enumerate(broken, 1)]
        for number, mishap in enumerate(_mishaps(dice, runs), len(broken) + 1):
            amounts = [*MANAGERS_NEEDED] + ([] if mishap in OF_REFUNDS else [""] * 3)
            ignored = mishap is None and dice.random() < min(0.03, MOST_IGNORED / runs)
            self.cases.append(
                Case(number, dice.choice(amounts), dice.random() < 0.2, mishap, ignored)
            )
        rounds = max(1, runs // RUNS_FOR_A_FAULT // len(Fault))
        faults = [fault for _ in range(rounds) for fault in dice.sample([*Fault], len(Fault))]
        moments = sorted(dice.sample(self.cases[runs // 10 :], len(faults)), key=lambda c: c.number)
        self.fault_after = dict(zip(moments, faults, strict=True))

    def one_more(self, mishap):
        """The desk has a spare ticket for each kind of mishap."""
        self.cases.append(Case(len(self.cases) + 1, SMALL, mishap=mishap))
        return self.cases[-1]

    def one_by_mail(self):
        self.cases.append(Case(len(self.cases) + 1, by_mail=True))
        return self.cases[-1]

    def dice(self, *purpose):
        """Its own for each purpose, so that the order in which threads ask makes no difference."""
        return random.Random(repr((self.seed, *purpose)))

    def case(self, name):
        """By its ticket, order or address."""
        return self.cases[int("".join(filter(str.isdigit, name))) - 1]


def _mishaps(dice, runs):
    """Every kind comes at least once. Those that cost a process are rarer."""
    mishaps = [
        mishap
        for mishap in Mishap
        for _ in range(max(1, runs // (250 if mishap in DEADLY else 40)))
    ]
    return dice.sample(mishaps + [None] * (runs - len(mishaps)), runs)
