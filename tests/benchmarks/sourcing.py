"""Scores and times the check for sources: `python -m tests.benchmarks.sourcing [CLAIMS.jsonl]`."""

import json
import os
import sys
import tomllib
from collections import Counter
from functools import partial
from pathlib import Path

from approvals.policy.sourcing.check import Reply, check_sources
from approvals.policy.sourcing.reading import Kind, Read, Reading, Standing
from tests.benchmarks.outgoing import RUNS, milliseconds

OWN, HELD_OUT, BLIND = (
    tomllib.loads(Path(__file__).with_name(name).read_text("utf-8"))["replies"]
    for name in ("claims.toml", "claims_held_out.toml", "claims_blind.toml")
)
ARTICLES = Path(os.environ.get("TEST_SAMPLES", "samples")) / "help-articles"
EXACT = ("number", "url", "command")
MORE_RUNS = ["run a ", "`a b` ", "5 days ", "two ", "](", "--a ", "<a ", "3 May ", "/a", "\n", " "]


def labelled(path):
    """Each line has `articles`, `customer`, and `sentences` with a `text`, `label` and `kind`."""
    for line in map(json.loads, Path(path).read_text("utf-8").splitlines()):
        sentences = line["sentences"]
        sound = [each["text"] for each in sentences if each["label"] != "unsupported"]
        wrong = [each["text"] for each in sentences if each["kind"] in EXACT]
        yield line | {"sound": sound, "wrong": wrong}


def reading_for(reply):
    paths = reply.get("articles", ())
    texts = [(ARTICLES / path).read_text("utf-8") for path in paths] or [reply["text"]]
    asked = Read("the customer", reply["customer"], Kind.MESSAGE, Standing.CUSTOMERS)
    return Reading([*(Read("an article", text, Kind.ARTICLE) for text in texts), asked])


def score(name, replies):
    counts = Counter()
    for reply in replies:
        if reply.get("articles") and not ARTICLES.is_dir():
            continue
        reading = reading_for(reply)
        for label in ("wrong", "sound"):
            for sentence in reply[label]:
                is_flagged = bool(check_sources(Reply(sentence, sentence), reading).findings)
                counts.update([label, *[f"{label} flagged"] * is_flagged])
                if is_flagged == (label == "sound"):
                    print(f"  {'flagged' if is_flagged else 'missed'}: {sentence}")
    for label in ("wrong", "sound"):
        print(f"{name}: {counts[f'{label} flagged']} of {counts[label]} {label} sentences flagged")


def against(text, read):
    quotes = [(text[at : at + 80], f"{text[at : at + 80]} not there") for at in range(30)]
    check_sources(Reply(text, text, quotes), Reading([Read("an article", read, Kind.ARTICLE)]))


def main():
    score("claims.toml", OWN)
    score("claims_held_out.toml", HELD_OUT)
    score("claims_blind.toml", BLIND)
    for path in sys.argv[1:]:
        score(Path(path).name, labelled(path))
    reply, prose = (
        " ".join(OWN[1]["sound"] + OWN[1]["wrong"]),
        "".join(r.get("text", "") for r in OWN),
    )
    for size in (10_000, 100_000):
        read = (prose * (size // len(prose) + 1))[:size]
        print(f"{size:7,} characters read {milliseconds(partial(against, reply, read), 5):7.1f} ms")
    print("\nA run as both reply and article: 2,000 and 20,000 characters")
    for run in [*RUNS, *MORE_RUNS]:
        texts = (f"{run * (size // len(run))} 977" for size in (2_000, 20_000))
        short, long = (milliseconds(partial(against, text, text[:-4]), 1) for text in texts)
        print(f"{run!r:23} {short:7.1f} ms {long:7.1f} ms  x{long / short:.1f}")


if __name__ == "__main__":
    main()
