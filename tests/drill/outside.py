"""The model, the mailbox, the mail server and billing: they misbehave, and keep a record."""

import asyncio
import json
import shutil
import threading
import time
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial

from tests.drill import scripts
from tests.drill.plan import Caught, Mishap
from tests.support.billing import LOSE_THE_ANSWER, BillingServer
from tests.support.claude import FakeClaude, fails
from tests.support.dovecot import PROGRAM, Dovecot
from tests.support.smtp import HANG_UP, GuardedMailServer
from tests.support.stalling import StallingMailbox

STALL, LONG_STALL = 4, 35
"""Seconds. The long one outlasts a lease."""
SHORT_DEADLINE = {"DRILL_MAILBOX_DEADLINE": "5"}
"""Seconds for a mailbox's answer. A short drill would spend up to a minute on the real ones."""


@dataclass(frozen=True)
class Letter:
    """A mail that the server took."""

    text: str
    envelope: list
    to: list
    cc: list
    at: float


class Outside:
    """Each worker has its own door to mail and billing, so that the one at it can be killed."""

    def __init__(self, plan, workers, kill):
        self.plan, self._workers, self._kill = plan, workers, kill
        self.model = Model(self)
        self.befallen = {}
        self.caught = set()
        """The cases that have got to where the upgrade is to find them."""
        self._lock = threading.Lock()

    def __enter__(self):
        program = next(filter(None, map(shutil.which, PROGRAM)), None)
        if program is None:
            raise SystemExit("The drill needs dovecot.")
        self._stack = ExitStack()
        self.dovecot = self._stack.enter_context(Dovecot(program))
        self.mailbox = StallingMailbox(self.dovecot, every=2)
        self.mailbox.is_stalling = True
        kills = [partial(self._kill, n) for n in range(self._workers)]
        self.doors = [(Mail(self, kill), Billing(self, kill)) for kill in kills]
        for server in (self.model, self.mailbox, *(each for pair in self.doors for each in pair)):
            self._stack.enter_context(server)
        return self

    def __exit__(self, *exception):
        self._stack.close()

    @property
    def env(self):
        """For every process."""
        model = {"ANTHROPIC_API_KEY": self.model.key, "ANTHROPIC_BASE_URL": self.model.url}
        mailbox = {"IMAP_URL": self.mailbox.url, "SSL_CERT_FILE": self.dovecot.ca_file}
        mailbox |= {} if self.plan.is_long else SHORT_DEADLINE
        return model | mailbox | {"KITEBASE_POLL_SECONDS": "2"} | self.envs[0]

    @property
    def envs(self):
        """For each worker."""
        return [
            {"EMAIL_URL": mail.url, "BILLING_URL": billing.url, "BILLING_SECRET": billing.secret}
            for mail, billing in self.doors
        ]

    @property
    def logins_refused(self):
        return sum(mail.logins_refused for mail, _ in self.doors)

    def refuse_logins(self, refuse):
        for mail, _ in self.doors:
            mail.refuses_logins = refuse

    def mishap(self, case, *kinds):
        """The case's mishap, if it is of these kinds and is still to come."""
        with self._lock:
            if case.mishap not in kinds or case in self.befallen:
                return None
            return self.befallen.setdefault(case, case.mishap)

    def catches(self, case, place):
        """Whether the case is to stay there until the upgrade."""
        if is_held := self.plan.is_held_at(case, place):
            self.caught.add(case)
        return is_held

    def mails(self):
        """The letters that went to each case's people."""
        got = defaultdict(list)
        for letter in (letter for mail, _ in self.doors for letter in mail.letters):
            got[self.plan.case(letter.envelope[0])].append(letter)
        return got

    def payments(self):
        """The amounts that each case's order was refunded, once for each key."""
        by_key = {key: paid for _, billing in self.doors for key, paid in billing.paid.items()}
        got = defaultdict(list)
        for refund in by_key.values():
            got[self.plan.case(refund["order_id"])].append(refund["amount"])
        return got


class Forgetful(list):
    """It keeps only its length. The requests of 10,000 runs would fill the memory."""

    def append(self, _):
        super().append(None)


class Model(FakeClaude):
    def __init__(self, outside):
        super().__init__(otherwise=self._play)
        self._outside, self.is_down = outside, False
        self.requests, self.messages = Forgetful(), Forgetful()
        self.first_told = {}
        """When each lesson first stood in a prompt."""

    def __enter__(self):
        super().__enter__()
        # A worker that is killed in mid-call leaves a broken pipe, which is no news here.
        self._server.handle_error = lambda *_: None
        return self

    def __exit__(self, *exception):
        """The judge reads the rejections."""
        super().__exit__(SystemExit)

    def answer(self, path, authorization, raw):
        json.loads(raw)  # Hangs up on half a request, which says nothing of the transcript.
        return super().answer(path, authorization, raw)

    def _play(self, request):
        if self.is_down:
            return fails(529)
        plan = self._outside.plan
        turn = sum(message["role"] == "assistant" for message in request["messages"])
        for lesson in scripts.LESSON.findall(str(request["system"])):
            self.first_told.setdefault(lesson, time.monotonic())
        case, turns = scripts.for_request(plan, request)
        while turn == 1 and self._outside.catches(case, Caught.THINKING):
            time.sleep(0.1)
        # Not at the last turn, which a run whose cards are ignored never reaches.
        if turn == plan.dice("mishap", case.number).randrange(2):
            match self._outside.mishap(case, Mishap.RATE_LIMIT, Mishap.OVERLOAD, Mishap.STALL):
                case Mishap.RATE_LIMIT:
                    return fails(429, headers={"retry-after": 2})
                case Mishap.OVERLOAD:
                    return fails(529)
                case Mishap.STALL:
                    time.sleep(LONG_STALL if plan.is_long else STALL)
        time.sleep(plan.dice("thinking", case.number, turn).uniform(0.1, 0.6))
        return turns[turn]


class Mail(GuardedMailServer):
    MISHAPS = (Mishap.MAIL_DEFERRED, Mishap.MAIL_DROPPED, Mishap.MAIL_UNANSWERED, Mishap.MAIL_KILLS)

    def __init__(self, outside, kill_sender):
        super().__init__(outside.dovecot.authority)
        self._outside, self._kill_sender = outside, kill_sender
        self.letters = []

    async def handle_DATA(self, server, session, envelope):
        case = self._outside.plan.case(envelope.rcpt_tos[0])
        if self._outside.catches(case, Caught.APPROVED):
            return "451 Try again later"
        match self._outside.mishap(case, *self.MISHAPS):
            case Mishap.MAIL_DEFERRED:
                self.answers.append("451 Try again later")
            case Mishap.MAIL_DROPPED:
                server.transport.abort()
                return "421 Gone"
            case Mishap.MAIL_UNANSWERED:
                self.answers.append(HANG_UP)
            case Mishap.MAIL_KILLS:
                self._kill_sender()
        answer = await super().handle_DATA(server, session, envelope)
        if self.mails:
            [text], mail = self.texts, self.mails.pop()
            to, cc = (mail[name].split(", ") if mail[name] else [] for name in ("To", "Cc"))
            self.letters.append(Letter(text, envelope.rcpt_tos, to, cc, time.monotonic()))
        while self._outside.catches(case, Caught.SENDING):
            await asyncio.sleep(0.1)
        return answer


class Billing(BillingServer):
    MISHAPS = (Mishap.PAY_REFUSED, Mishap.PAY_UNANSWERED, Mishap.PAY_KILLS)

    def __init__(self, outside, kill_sender):
        super().__init__()
        self._outside, self._kill_sender = outside, kill_sender
        self._lock = threading.Lock()

    def __enter__(self):
        super().__enter__()
        self._server.handle_error = lambda *_: None
        return self

    def answer(self, body, headers):
        case = self._outside.plan.case(json.loads(body)["data"]["order_id"])
        with self._lock:
            match self._outside.mishap(case, *self.MISHAPS):
                case Mishap.PAY_REFUSED:
                    self.answers.append(503)
                case Mishap.PAY_UNANSWERED:
                    self.answers.append(LOSE_THE_ANSWER)
                case Mishap.PAY_KILLS:
                    self._kill_sender()
            answer = super().answer(body, headers)
        while self._outside.catches(case, Caught.PAYING):
            time.sleep(0.1)
        return answer
