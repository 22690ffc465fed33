"""The code of the last release, which a desk that is to be upgraded begins with."""

import subprocess
import sys
from importlib.util import find_spec

from tests.drill.site import CHECKOUT

COMMIT = "4cff499"
DROPPED = {"mailparser_reply": "mail-parser-reply"}
"""The modules that it needs and today's code doesn't, with their packages."""


def unpack(folder):
    """Gives the folder, which serves as PYTHONPATH. It holds that release's `app/` too."""
    archive = subprocess.run(["git", "archive", COMMIT], cwd=CHECKOUT, stdout=subprocess.PIPE)
    if archive.returncode:
        raise SystemExit(f"The upgrade needs commit {COMMIT}. Fetch it, or pass --no-upgrade.")
    folder.mkdir()
    subprocess.run(["tar", "-x"], cwd=folder, input=archive.stdout, check=True)
    if missing := [package for module, package in DROPPED.items() if not find_spec(module)]:
        install = "-m pip install --quiet --no-deps --constraint constraints.txt --target ."
        subprocess.run([sys.executable, *install.split(), *missing], cwd=folder, check=True)
    return folder
