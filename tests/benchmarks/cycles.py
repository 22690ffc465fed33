"""Times the approval cycle in Kitebase and its peers, in rounds that take turns."""

import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from statistics import median

ROUNDS, CYCLES = 9, 30
PEERS = ("langgraph", "openai_agents", "pydantic_ai")
PINS = Path(__file__).with_name("peers.txt")
PEERS_ENV = Path(sys.prefix) / "peers"


def install_peers():
    if not PEERS_ENV.exists():
        subprocess.run([sys.executable, "-m", "venv", PEERS_ENV], check=True)
    subprocess.run([PEERS_ENV / "bin" / "pip", "install", "--quiet", "-r", PINS], check=True)


def compare(vendor, env, database_for):
    """`database_for` gives each peer a database of its own."""
    commands = {"kitebase": [sys.executable, "-m", "tests.benchmarks.ours"]} | {
        peer: [
            PEERS_ENV / "bin" / "python",
            "-m",
            "tests.benchmarks.peers",
            peer,
            database_for(peer),
        ]
        for peer in PEERS
    }
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "env": env}
    times = {name: [] for name in commands}
    with ExitStack() as stack:
        running = {
            n: stack.enter_context(subprocess.Popen(c, **pipes)) for n, c in commands.items()
        }
        for _ in range(ROUNDS + 1):
            for name, process in running.items():
                print(CYCLES, file=process.stdin, flush=True)
                times[name].append(float(process.stdout.readline()) * 1_000)
    medians = {name: median(taken[1:]) for name, taken in times.items()}
    return {
        f"cycle_{vendor}": medians["kitebase"] / medians["langgraph"],
        f"cycle_{vendor}_ms": medians,
    }
