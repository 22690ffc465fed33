"""All that the seed decides: each run's story and mishap, and the faults between them."""

import random
import threading
from dataclasses import dataclass, replace
from enum import StrEnum

CUSTOMERS_WORDS = "marmalade"
"""It is in every ticket and every reply, and must be in no log."""
CHASER, ALL_CLEAR, REHEARSED = "We have not heard back", "The trouble is over", "If only we had"
"""Each begins one kind of reply, so that a mail says where it came from."""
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


class Story(StrEnum):
    """What people do on one ticket, beyond asking for a run and answering its cards."""

    CC = "Cc"
    CC_CHANGED = "Cc changed under a card"
    MERGE = "merge"
    UNDO = "undo"
    CHASER = "chaser"
    LESSON = "lesson"
    OUTSIDE_AGENT = "outside agent"
    ALL_CLEAR = "all-clear"
    REHEARSAL = "rehearsal"


class Caught(StrEnum):
    """Where a run stands when the old release is stopped."""

    THINKING = "the model has not answered"
    WAITING = "no one has answered its cards"
    APPROVED = "the mail server keeps putting its reply off"
    SENDING = "the mail server has taken its reply, and not said so"
    PAYING = "billing has paid its refund, and not said so"


IN_A_HUNDRED = {
    Story.CC: 6,
    Story.CC_CHANGED: 2,
    Story.MERGE: 3,
    Story.UNDO: 4,
    Story.CHASER: 3,
    Story.LESSON: 2,
    Story.OUTSIDE_AGENT: 3,
}
GROUPS = {Story.REHEARSAL: 20, Story.ALL_CLEAR: 12}
"""Their tickets: more than a rehearsal starts at once, or one task of an all-clear takes."""
OVERTAKING = (Story.CC_CHANGED, Story.MERGE)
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
    story: Story | None = None
    caught: Caught | None = None

    @property
    def ticket(self):
        return f"KITE-{self.number}"

    @property
    def address(self):
        return f"customer{self.number}@drill.example"

    @property
    def copied(self):
        return [f"{name}{self.number}@drill.example" for name in ("colleague", "partner")]

    @property
    def order(self):
        return f"o_{self.number}"

    @property
    def draft(self):
        return f"Thank you for writing about the {CUSTOMERS_WORDS}, in {self.ticket}."


class Plan:
    def __init__(self, seed, runs, *, stories=False, upgrade=False):
        self.seed, self.is_long, self.has_stories = seed, runs >= LONG_FROM, stories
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
        self.groups = {}
        """The earlier cases that an all-clear or a rehearsal is about."""
        if stories:
            self._deal_stories(runs)
        rounds = max(1, runs // RUNS_FOR_A_FAULT // len(Fault))
        faults = [fault for _ in range(rounds) for fault in dice.sample([*Fault], len(Fault))]
        moments = sorted(dice.sample(self.cases[runs // 10 :], len(faults)), key=lambda c: c.number)
        self.fault_after = dict(zip(moments, faults, strict=True))
        self.among_faults = [*self.cases]
        self.before_upgrade = self._add_old_cases() if upgrade else []
        self.upgrade_has_begun = threading.Event()

    def is_held_at(self, case, place):
        return case.caught == place and not self.upgrade_has_begun.is_set()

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

    def _add_old_cases(self):
        """Two for each place, one of them with a refund, and two that get to their end."""
        first = len(self.cases)
        for caught in (None, *Caught):
            for refund in (LARGE, SMALL if caught == Caught.PAYING else ""):
                self.cases.append(Case(len(self.cases) + 1, refund, caught=caught))
        return self.cases[first:]

    def _deal_stories(self, runs):
        free = [c for c in self.cases if not (c.breaks or c.ignored or c.mishap in OF_REFUNDS)]
        turns = [*GROUPS] * max(1, runs // LONG_FROM)
        leaders = {free[len(free) * n // (len(turns) + 1)]: s for n, s in enumerate(turns, 1)}
        stories = [
            s for s, share in IN_A_HUNDRED.items() for _ in range(max(3, runs * share // 100))
        ]
        others = self.dice("stories").sample([c for c in free if c not in leaders], len(stories))
        for case, story in (leaders | dict(zip(others, stories, strict=True))).items():
            self.cases[case.number - 1] = replace(case, story=story, refund="", assigns=False)
        earlier = []
        for case in self.cases:
            if case.story in GROUPS:
                self.groups[case], earlier = [*earlier, case][-GROUPS[case.story] :], []
            elif case.story in (None, Story.CC) and not (case.breaks or case.ignored):
                earlier.append(case)


def lesson_of(subject):
    """What that run teaches. In figures, its number could pass for a ticket's."""
    letters = subject.removeprefix("Lesson ").translate(str.maketrans("0123456789", "bcdfghjklm"))
    return f"Call that kind of jar a {letters}pot."


def _mishaps(dice, runs):
    """Every kind comes at least once. Those that cost a process are rarer."""
    mishaps = [
        mishap
        for mishap in Mishap
        for _ in range(max(1, runs // (250 if mishap in DEADLY else 40)))
    ]
    return dice.sample(mishaps + [None] * (runs - len(mishaps)), runs)
