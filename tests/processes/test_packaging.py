"""Kitebase installed outside the checkout, as `docs/first-day.md` says to install it."""

import os
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import urljoin

import pytest

from tests.processes.steps import cookies, submit
from tests.support.desk import Desk
from tests.support.sizes import sized

pytestmark = pytest.mark.packaging

CHECKOUT = Path(__file__).parents[2]
PINS = CHECKOUT / "constraints.txt"
LINKED = re.compile(r'(?:href|src)="(/static/[^"#]+)')
IMPORTED = re.compile(r"""(?:from |import |url\()["']?((?:\./|\.\./|/static/)[^"')#]+)""")


def run(*command):
    subprocess.run(command, stdin=subprocess.DEVNULL, check=True)


def wheel(folder):
    """Built by way of the source distribution, so a file missing from either shows."""
    run(sys.executable, "-m", "build", "--installer=uv", "--outdir", folder / "dist", CHECKOUT)
    [built] = folder.glob("dist/*.whl")
    return built


def git_url(folder):
    """pip clones it, so this is the last commit and not the working tree."""
    return f"git+{CHECKOUT.as_uri()}"


def fetch_assets(desk, page):
    """The status of each static file that the page links, and of those that they link."""
    statuses, waiting = {}, set(LINKED.findall(page))
    while waiting:
        path = waiting.pop()
        answer = desk.request("GET", path)
        statuses[path] = answer.status
        if path.endswith((".css", ".js")):
            waiting |= {urljoin(path, link) for link in IMPORTED.findall(answer.text)}
            waiting -= statuses.keys()
    return statuses


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    """An environment with just the declared dependencies, which uv fetches far faster than pip."""
    folder = tmp_path_factory.mktemp("venv")
    run(os.environ.get("TEST_INSTALL_ON", sys.executable), "-m", "venv", folder)
    declared = ["--requirements", CHECKOUT / "pyproject.toml", "--constraints", PINS]
    run(sys.executable, "-m", "uv", "pip", "install", "--quiet", "--python", folder, *declared)
    return folder / "bin"


@pytest.mark.parametrize("source", sized([wheel, git_url], short=[wheel]))
def test_the_installed_demo_serves_its_cards_styles_and_scripts(tmp_path, scripts, source):
    run(scripts / "pip", "uninstall", "--quiet", "--yes", "kitebase")
    run(scripts / "pip", "install", "--quiet", "--no-compile", "-c", PINS, source(tmp_path))

    with Desk(tmp_path / "home", command=scripts / "kitebase") as desk:
        # It runs in this folder, where a module of the user's own must not shadow ours.
        (desk.home / "agent.py").write_text("raise SystemExit('The wrong agent was imported')")
        desk.start("demo", "--no-browser")
        sign_in = desk.request("GET", "/accounts/login/")
        session = {"Cookie": cookies(submit(desk, "/accounts/sample/", account="sam"))}
        review = desk.request("GET", "/review/", headers=session)
        admin = desk.request("GET", "/admin/login/")
        assets = fetch_assets(desk, sign_in.text + review.text + admin.text)

    assert (sign_in.status, review.status, admin.status) == (200, 200, 200)
    assert "KITE-142" in review.text
    assert "KITE-143" in review.text
    assert {Path(path).suffix for path in assets} >= {".css", ".js"}
    assert assets == dict.fromkeys(assets, 200)
