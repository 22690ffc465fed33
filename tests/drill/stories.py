"""Plays each story in its own thread while the faults strike, and notes what its people saw."""

import csv
import io
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace as Notes
from urllib.parse import urlencode

from tests.drill.client import AGENT
from tests.drill.plan import ALL_CLEAR, CUSTOMERS_WORDS, MANAGERS
from tests.drill.team import Click

HOLD = 4
"""Seconds."""
LAPSE = (
    "UPDATE desk_ticket SET wait_until = now() WHERE id = %s AND status = 'pending' RETURNING id"
)
"""The shortest wait is a day, so this stands for the clock. It is the drill's only write."""
TICK = re.compile(r'name="ticket" value="([^"]+)".*?<bdi>(.*?)</bdi>.*?>(KITE-\d+)<', re.DOTALL)


class Stories:
    def __init__(self, plan, client, team, watch):
        self._plan, self._client, self._team, self._watch = plan, client, team, watch
        self.struck = set()
        """The tickets whose stories were under way as a fault struck."""
        self._jobs = {}
        self._pool = ThreadPoolExecutor(100)
        self._leaving = threading.Event()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._leaving.set()
        self._pool.shutdown()

    def begin(self, case):
        self._jobs[case] = self._pool.submit(getattr(self, f"_{case.story.name.lower()}"), case)

    def under_way(self):
        return {case.ticket for case, job in self._jobs.items() if not job.done()}

    def notes(self):
        """Of each story that came to its end."""
        return {case: job.result() for case, job in self._jobs.items() if not job.exception()}

    def failures(self):
        errors = ((case, job.exception()) for case, job in self._jobs.items())
        return [f"{case.ticket}'s {case.story}: {error!r}" for case, error in errors if error]

    def _cc(self, case):
        self._copy(case, case.copied)
        self._run(case)

    def _cc_changed(self, case):
        self._copy(case, case.copied[:1])
        return self._overtake(case, lambda: self._copy(case, case.copied[1:]))

    def _merge(self, case):
        """With another ticket, in either direction, and of the same customer or a stranger."""
        dice, words = self._plan.dice("merge", case.number), f"More {CUSTOMERS_WORDS}."
        sender = dice.choice([case.address, f"stranger{case.number}@drill.example"])
        body = {"subject": words, "body": words, "customer_email": sender}
        twin = self._client.ask("noor", "POST", "tickets", body).json["key"]
        gone, kept = dice.choice([(case.ticket, twin)] * 2 + [(twin, case.ticket)])
        merge = ("noor", "POST", f"tickets/{gone}/merge", {"into": kept})
        notes = self._overtake(case, lambda: self._client.ask(*merge))
        notes.kept, notes.ticket = kept, self._client.get(f"tickets/{gone}")
        return notes

    def _undo(self, case):
        """At once, or just as the hold ends. The card is answered again once that is long over."""
        dice, card = self._plan.dice("undo", case.number), self._card(case)
        first = self._team.send(Click(card, "sam", "approve", hold=HOLD))
        time.sleep(dice.choice([0, 0, HOLD + dice.uniform(-0.5, 1)]))
        route = f"proposals/{card['id']}"
        answer = self._client.ask("sam", "POST", f"{route}/undo", expect=(200, 409))
        card = self._client.get(route)
        # A repeat is refused, if the try that got no answer had counted.
        first.undone = answer.status == 200 or card["status"] == "pending"
        if first.undone:
            time.sleep(HOLD + 3)
            action = dice.choice(["approve", "edit", "deny"])
            self._team.send(Click(card, "noor", action, f"{case.draft} Sorry.", hold=1))
        self._wait_for_runs(case.ticket)

    def _chaser(self, case):
        self._run(case)
        if is_waiting := self._ticket(case)["status"] == "pending":
            self._watch.query(LAPSE, case.number)
            self._wait_for_runs(case.ticket, 2)
        return Notes(lapsed=is_waiting)

    def _lesson(self, case):
        """Two people ask at once for their edit to be remembered."""
        self._run(case)
        form = {"card": self._team.replies[case.ticket]["id"]}
        answers = _at_once(
            lambda name: self._client.page(name, "/lessons/", form, expect=(302, 409)),
            ["sam", "noor"],
        )
        # It is refused if the reply went stale before it could leave.
        paths = [answer.headers["Location"] for answer in answers if answer.status == 302]
        lessons = {f"Lesson {path.split('/')[-2]}" for path in paths}
        for lesson in lessons:
            self._wait_for_runs(lesson)
        return Notes(lessons=lessons)

    def _outside_agent(self, case):
        """It makes its reply's call twice at once, again until it has ended, and then once more."""
        body = {"ticket": case.ticket, "request": "Put this right."}
        route = f"mandates/{self._client.ask(AGENT, 'POST', 'mandates', body).json['id']}/calls"
        ticket, answers = {"ticket_id": case.ticket}, []
        read = {"id": "read", "tool": "get_ticket", "arguments": ticket}
        self._client.ask(AGENT, "POST", route, read)
        arguments = ticket | {"message": case.draft}

        def call(seconds):
            body = {"id": "reply", "tool": "reply_to_customer", "arguments": arguments}
            answer = self._client.ask(AGENT, "POST", route, body | {"wait_seconds": seconds})
            answers.append((answer.status, answer.json["id"]))
            return answer.json["status"] not in ("pending", "approved")

        _at_once(call, [0, 0])
        self._until("the call ended", lambda: call(5))
        call(0)
        proposals = [self._client.get(f"proposals/{pk}") for pk in {pk for _, pk in answers}]
        return Notes(statuses=[status for status, _ in answers], proposals=proposals)

    def _all_clear(self, case):
        """Both managers send it at once, to every linked ticket but one."""
        group, text = self._group(case), f"Jars are breaking, as in batch {case.number}."
        self._client.ask("priya", "POST", "notices", {"text": text, "hours": 1}, expect=(201, 409))
        [pk] = [each["id"] for each in self._client.get("notices")["items"] if each["text"] == text]
        path = f"/notices/{pk}"
        self._client.page("sam", f"{path}/tickets/", {"link": " ".join(c.ticket for c in group)})
        self._client.ask("priya", "POST", f"notices/{pk}/end")
        rows = TICK.findall(self._client.page("priya", f"{path}/all-clear/").text)
        assert len(rows) == len(group), f"Its page lists {len(rows)} of {len(group)} tickets."
        rows = rows[1:]
        form = {"text": f"{ALL_CLEAR}.", "ticket": [tick for tick, _, _ in rows], "solves": "on"}
        _at_once(lambda name: self._client.page(name, f"{path}/all-clear/", form), MANAGERS)
        shown = {self._plan.case(key): re.findall(r"\w+@[\w.]+", to) for _, to, key in rows}

        def deliveries(case):
            messages = self._ticket(case)["messages"]
            fates = [each["delivery"] for each in messages if each["body"].startswith(ALL_CLEAR)]
            return "queued" not in fates and fates

        fates = {c: self._until(f"{c.ticket} had it", lambda c=c: deliveries(c)) for c in shown}
        return Notes(shown=shown, deliveries=fates)

    def _rehearsal(self, case):
        tickets = [self._ticket(each) for each in self._group(case)]
        before = [each for each in tickets if each["messages"][-1]["delivery"] == "sent"]
        form = {"tickets": "chosen", "keys": " ".join(each["key"] for each in before)}
        page = self._client.page("priya", f"/rehearsals/new/?{urlencode(form)}").text
        form |= {"estimated": re.search(r'name="estimated" value="(\w+)"', page)[1]}
        form |= {"start": "yes", "cap": "50"}
        path = self._client.page("priya", "/rehearsals/new/", form).headers["Location"]
        subject = f"Rehearsal {path.split('/')[-2]}"
        self._wait_for_runs(subject, len(before))

        def results():
            text = self._client.page("priya", f"{path}download/").body.decode("utf-8-sig")
            rows = list(csv.DictReader(io.StringIO(text)))
            return all(row["outcome"] for row in rows) and rows

        rows = self._until("every ticket had a result", results)
        after = [self._client.get(f"tickets/{each['key']}") for each in before]
        return Notes(subject=subject, rows=rows, before=before, after=after)

    def _overtake(self, case, change):
        """The change comes before the card's approval, or during its hold."""
        click = Click(self._card(case), "sam", "approve")
        if self._plan.dice("overtake", case.number).random() < 0.5:
            click.hold = HOLD
            self._team.send(click)
        change()
        in_time = not click.hold or time.monotonic() < click.at + HOLD
        if not click.hold:
            self._team.send(click)
        self._wait_for_runs(case.ticket)
        return Notes(in_time=in_time)

    def _group(self, case):
        """Once their runs are over."""
        self._run(case)
        for each in self._plan.groups[case]:
            self._wait_for_runs(each.ticket)
        return self._plan.groups[case]

    def _copy(self, case, addresses):
        self._client.ask("noor", "PATCH", f"tickets/{case.ticket}", {"cc": addresses})

    def _ticket(self, case):
        return self._client.get(f"tickets/{case.ticket}")

    def _card(self, case):
        self._team.start_run(case, self._watch.has_run)
        return self._until("its card came", lambda: self._team.replies.get(case.ticket))

    def _run(self, case):
        self._team.start_run(case, self._watch.has_run)
        self._wait_for_runs(case.ticket)

    def _wait_for_runs(self, subject, runs=1):
        self._until(f"{subject} had ended {runs}", lambda: self._watch.has_ended(subject, runs))

    def _until(self, what, condition):
        """For as long as the drill goes on."""
        while not (value := condition()):
            if self._leaving.wait(1):
                raise TimeoutError(f"It waited in vain until {what}.")
        return value


def _at_once(act, each_of):
    with ThreadPoolExecutor() as pool:
        return list(pool.map(act, each_of))
