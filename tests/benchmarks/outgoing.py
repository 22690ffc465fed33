"""Times the outgoing check and the masks: `python -m tests.benchmarks.outgoing`."""

from dataclasses import replace
from functools import partial
from statistics import median
from time import perf_counter

from approvals.policy.outgoing.audience import Audience
from approvals.policy.outgoing.check import check_outgoing
from approvals.policy.outgoing.masks import mask
from approvals.policy.outgoing.words import stem

NOTES = [
    "Traced to the SAML certificate we rotated on 9 September, which newly provisioned accounts "
    "still check against the old fingerprint. The patch is in review. Their admin Omar is on "
    "+1 415 555 0142 if we need to test. Don't promise them a date.",
    "Engineering has it as OPS-2291. Two more workspaces are affected, and Halvorsen wants one "
    "release for all three. Renewal is worth $14,400, so keep Lena informed.",
    "Tried the workaround on staging: removing the member and inviting her again doesn't help.",
]
TICKET = Audience(
    private={f"note {number}": note for number, note in enumerate(NOTES)},
    written=[
        "Hi,\n\nOur new designer gets “invalid response” every time she signs in through SSO. "
        "Everyone else is fine, and she has a client review this week. Should we reset her "
        "password?\n\nDana",
        "She tried another browser and a private window, with the same result. You can call me on "
        "(212) 555-0188. Our last invoice was 1000234567, if that helps you find us.",
    ],
    public=["Thanks for writing to us. We are looking into this and will write again."],
    articles=[
        "With single sign-on, members sign in through your identity provider, and Kitebase holds "
        "no password for them. An admin turns it on under Settings, then Security. Paste the "
        "provider's metadata address, save, and test with a second account before you require it "
        "for everyone. If a member sees an error, check that they are assigned to the application "
        "in your provider, and that their address there matches the one in your workspace. Guests "
        "keep their own sign-in. See https://help.kitebase.example/sso for each provider's steps."
    ],
    addresses=["dana@northwind.example"],
    domains=["kitebase.example"],
)
REPLY = (
    "Hi Dana,\n\nSorry for the wait. We have found the cause, and the fix will be live by Friday. "
    "There is no need to reset her password: with SSO, we don't hold one. Until then she can join "
    "the client review as a guest; the steps are at https://help.kitebase.example/guests. I will "
    "call you on (212) 555-0188 once she can sign in.\n\nSam"
)
LOG_LINE = '2026-09-09 10:30:15,123 INFO 127.0.0.1:54321 "GET /tickets/KITE-142/ HTTP/1.1" 200'
RUNS = ["1", ".", "1.", "1 ", "4 ", "1-", "+1 ", "a", "a.", "a@", "a at ", "a dot ", "漢"]
RUNS += ["pin 1234 ", "415 555 0142 ", "4111 1111 1111 1111 ", "de89 ", "http://", "Omar "]


def milliseconds(work, rounds):
    """The median time, with no word remembered from the round before."""
    times = []
    for _ in range(rounds):
        stem.cache_clear()
        start = perf_counter()
        work()
        times.append(perf_counter() - start)
    return median(times) * 1000


def with_notes(times):
    notes = {f"note {n}.{i}": note for n in range(times) for i, note in enumerate(NOTES)}
    return replace(TICKET, private=notes)


def check_and_mask(text):
    check_outgoing(text, replace(TICKET, private={**TICKET.private, "the run": text}))
    mask(text)


def main():
    for times, rounds in [(1, 500), (10, 100), (100, 10)]:
        took = milliseconds(partial(check_outgoing, REPLY, with_notes(times)), rounds)
        print(f"check, {times * len(NOTES):3} notes  {took:7.2f} ms")
    dump = " ".join(str(n * 7919 % 10_000) for n in range(21_000))[:99_000]
    took = milliseconds(partial(check_outgoing, REPLY, replace(TICKET, written=[dump] * 8)), 3)
    print(f"check, 8 dumps    {took:7.2f} ms")
    print(f"mask, a note      {milliseconds(partial(mask, NOTES[0]), 500):7.2f} ms")
    print(f"mask, a log line  {milliseconds(partial(mask, LOG_LINE), 500):7.2f} ms")
    print("\nA run as both reply and note, checked and masked: 2,000 and 20,000 characters")
    for run in RUNS:
        short, long = (
            milliseconds(partial(check_and_mask, run * (size // len(run))), 3)
            for size in (2_000, 20_000)
        )
        print(f"{run!r:23} {short:7.1f} ms {long:7.1f} ms  x{long / short:.1f}")


if __name__ == "__main__":
    main()
