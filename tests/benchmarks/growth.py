"""Each reader on each awkward shape, at one and ten times the size, and what else input may stall.

Every reading is made in a fork, under a cap on memory, on a copy of the sample desk on SQLite.
"""

from tests.benchmarks.desk import load_sample, memory_of, report  # isort: skip

import gc
import pickle
import resource
import shutil
import signal
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from io import StringIO
from multiprocessing import get_context
from pathlib import Path
from subprocess import DEVNULL
from time import perf_counter, process_time

from django.conf import settings
from django.core.management import call_command
from django.db import connection

from approvals.gate import policy_changes
from approvals.models import Proposal
from approvals.plumbing import pushes
from approvals.plumbing.errors import Invalid
from approvals.policy.conditions import holds
from approvals.policy.outgoing.audience import Audience
from approvals.policy.outgoing.check import check_outgoing
from approvals.policy.repeats import is_repeat
from kitebase.desk.imports.readers.pages import text_of_html
from kitebase.desk.mail import inbound, reader
from kitebase.desk.models import Mail, Ticket
from tests.benchmarks import imports, shapes
from tests.support.gate import Proposer, approve

MEMORY_CAP = 2**30
SECONDS_CAP = 300
ROUNDS = 3
HOME = Path(settings.HOME)
DATABASE = Path(settings.DATABASES["default"]["NAME"])
SAMPLE, INPUT = HOME / "sample.sqlite3", HOME / "input.pickle"


def read_mail(raw):
    return reader.read(raw).forward


def receive(raw):
    mail, _ = inbound.receive(raw, Mail.Road.IMPORT)
    assert mail.state == Mail.State.FILED, mail.problem


def receive_answer(texts):
    earlier, answer = map(shapes.mail, texts)
    receive(earlier)
    receive(b"In-Reply-To: <1@fern.example>\n" + answer.replace(b"<1@", b"<2@", 1))
    assert Mail.objects.last().message.ticket.messages.count() == 2


def check_policy(source):
    with suppress(Invalid):
        policy_changes.check(f"format = 1\n{source}")


def check_reply(case):
    draft, notes, written = case
    check_outgoing(draft, Audience({f"note {n}": note for n, note in enumerate(notes)}, written))


def compare(texts):
    is_repeat({"message": texts[0]}, {"message": texts[1]})


def import_file(command, name, text):
    (HOME / name).write_text(text, "utf-8")
    call_command(command, HOME / name, stdout=StringIO(), stderr=StringIO())


def readings():
    for name, shape in shapes.MAILS.items():
        yield f"mail: {name}", read_mail, shape
    for name, shape in shapes.FILED_MAILS.items():
        yield f"filing: {name}", receive, shape
    for name, shape in shapes.QUOTES.items():
        yield f"quotes: {name}", receive_answer, shape
    for name, shape in shapes.POLICIES.items():
        yield f"policy: {name}", check_policy, shape
    for name, shape in shapes.CHECKS.items():
        yield f"check: {name}", check_reply, shape
    for name, shape in shapes.REPEATS.items():
        yield f"repeat: {name}", compare, shape
    for name, shape in shapes.HTML.items():
        yield f"imported HTML: {name}", text_of_html, shape
    for command, files in shapes.IMPORTS.items():
        for name, shape in files.items():
            yield f"{command}: {name}", partial(import_file, command, name), shape


def in_a_fork(function, *arguments):
    with ProcessPoolExecutor(1, get_context("fork"), initializer=cap) as pool:
        return pool.submit(function, *arguments).result()


def cap():
    # Its thread is the parent's.
    pushes._loop.cache_clear()
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    signal.alarm(SECONDS_CAP)


def fresh_desk():
    connection.close()
    for file in HOME.glob(f"{DATABASE.name}*"):
        file.unlink()
    shutil.copy(SAMPLE, DATABASE)


def make(name, scale):
    shape = next(shape for each, _, shape in readings() if each == name)
    INPUT.with_stem(str(scale)).write_bytes(pickle.dumps(shape(scale)))


def seconds_to(read, scale):
    with INPUT.with_stem(str(scale)).open("rb") as file:
        given = pickle.load(file)
    fresh_desk()
    began = processor_time()
    read(given)
    return processor_time() - began


def processor_time():
    """With that of the process that opens a mail's wrappers."""
    return process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def growth(wanted):
    """The least of several rounds, since a busy machine only ever adds time."""
    ratios = {}
    for name, read, _ in readings():
        if name.startswith(wanted):
            for scale in (1, 10):
                in_a_fork(make, name, scale)
            rounds = [[in_a_fork(seconds_to, read, x) for x in (1, 10)] for _ in range(ROUNDS)]
            small, large = map(min, zip(*rounds, strict=True))
            ratios[name] = large / small
            line = f"{name:<48}{small * 1e3:7.0f} ms {large * 1e3:7.0f} ms  x{large / small:.1f}"
            print(line, file=sys.stderr)
    return ratios


def imported(raw):
    """The processor's seconds for a whole `import_mail` command."""
    fresh_desk()
    (HOME / "one.eml").write_bytes(raw)
    return imports.run(str(HOME), "import_mail", HOME / "one.eml", remarks=DEVNULL)[1]


def small_mails():
    mails = {"plain": shapes.mail(shapes.LINE), **shapes.SMALL_MAILS}
    rounds = [{name: imported(raw) for name, raw in mails.items()} for _ in range(3)]
    least = {name: min(each[name] for each in rounds) for name in mails}
    return {name: least[name] / least["plain"] for name in shapes.SMALL_MAILS}


def peak_over_size(name):
    """The mail itself counts, as it does for whoever fetched it."""
    fresh_desk()
    before = memory_of("self", "VmRSS")
    with INPUT.with_stem("10").open("rb") as file:
        raw = pickle.load(file)
    receive(raw)
    return (memory_of("self", "VmHWM") - before) * shapes.MIB / len(raw)


def mail_memory():
    for name in shapes.LARGE_MAILS:
        in_a_fork(make, f"filing: {name}", 10)
        yield name, in_a_fork(peak_over_size, name)


def refusals():
    def milliseconds(read, given):
        began = process_time()
        with suppress(Invalid):
            assert read(given) is None
        return (process_time() - began) * 1_000

    mails = {
        "lines": shapes.mail("\n" * 30 * shapes.MIB),
        "lines in base64": shapes.html_mail("<pre>" + "a\n" * 14 * shapes.MIB, encoding="base64"),
        "tags": shapes.html_mail(shapes.table(2_000_000)),
        "parts": shapes.SENDER + shapes.multipart([shapes.part("a")] * 100_000),
    }
    return {
        **{name: milliseconds(reader.read, raw) for name, raw in mails.items()},
        "dotted key": milliseconds(policy_changes.check, "a." * 20_000 + "a=1"),
        "pattern": milliseconds(partial(holds, "text =~ '(a|aa)+$'"), {"text": "a" * 99 + "!"}),
    }


def longest_lock(action):
    """In milliseconds, from a BEGIN to its commit or rollback."""
    began, held = [], [0]

    def watch(statement):
        if statement.startswith("BEGIN"):
            began.append(perf_counter())
        elif statement in ("COMMIT", "ROLLBACK"):
            held.append(perf_counter() - began.pop())

    connection.ensure_connection()
    connection.connection.set_trace_callback(watch)
    action()
    return max(held) * 1_000


def long_ticket(sam):
    fresh_desk()
    ticket = Ticket.objects.get(pk=142)
    for _ in range(50):
        ticket.messages.create(kind="customer", body=shapes.lines(100_000))
    card = Proposer(ticket, sam).reply("Hi Dana, the certificate is fine now. Try again.")
    return longest_lock(partial(approve, card, sam))


def new_policy(sam):
    fresh_desk()
    ticket = Ticket.objects.get(pk=142)
    for _ in range(1_000):
        Proposer(ticket, sam).reply()
    assert Proposal.objects.filter(status="pending").count() >= 1_000
    began = perf_counter()
    policy_changes.apply('format = 1\n[outgoing]\ndomains = ["a.example"]', by=None, reason="New.")
    return (perf_counter() - began) * 1_000


def warm_up():
    """What each reader does only once in a process would hide its growth."""
    receive(shapes.html_mail("<p>On Monday, you wrote:<blockquote>Hello"))
    check_policy(shapes.POLICIES["rules"](1))
    check_reply((shapes.DRAFT, [shapes.NOTE], [shapes.LINE]))
    for command, files in shapes.IMPORTS.items():
        for name in {Path(name).suffix: name for name in files}.values():
            import_file(command, name, files[name](1))
    connection.close()
    gc.freeze()


def main(wanted=""):
    sam = load_sample()
    connection.close()
    shutil.copy(DATABASE, SAMPLE)
    warm_up()
    ratios = growth(wanted)
    if wanted:
        return
    small = small_mails()
    report(
        growth_10x=max(ratios.values()),
        growth_shapes=len(ratios),
        steepest={name: ratios[name] for name in sorted(ratios, key=ratios.get)[:-6:-1]},
        small_mail_vs_plain=max(small.values()),
        small_mails=small,
        mail_peak_over_size=dict(mail_memory()),
        refusal_ms=in_a_fork(refusals),
        lock_ms_5_mb_ticket=in_a_fork(long_ticket, sam),
        apply_ms_1000_cards=in_a_fork(new_policy, sam),
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
