"""The manual's example against the published git server, and what a program is given."""

import json
import os
import subprocess
import sys
from pathlib import Path

from django.core.management import call_command

from agent.mcp import servers
from agent.models import Server
from tests.agent.steps import approve, cards
from tests.support.claude import calls, results_in, says
from tests.support.docs import examples


def test_the_manuals_example(program, tmp_path, configure, monkeypatch, claude, play, sam, queue):
    repo = tmp_path / "runbooks"

    def git(*arguments):
        command = [program("git"), "-c", "user.name=T", "-c", "user.email=t@example.com"]
        return subprocess.check_output([*command, *arguments], cwd=repo, text=True)

    def example(language):
        return examples("mcp.md", language).replace("/srv/runbooks", str(repo))

    repo.mkdir()
    git("init", "-q")
    git("commit", "-q", "--allow-empty", "--no-gpg-sign", "-m", "Begin")
    (repo / "sso.md").write_text("Check the certificate.")
    git("add", "sso.md")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    configure(**json.loads(example("json"))["mcpServers"])
    (tmp_path / "policy.toml").write_text(f"format = 1\n{example('toml')}")
    call_command("policy", "apply", tmp_path / "policy.toml")

    here = {"repo_path": str(repo)}
    run = play(
        calls(
            ("git__git_status", here),
            ("git__git_reset", here),
            ("git__git_status", {"repo_path": f"{repo}/.."}),
        ),
        calls(("git__git_commit", here | {"message": "Add a runbook"})),
        says("Committed."),
    )
    offered = {tool["name"]: tool["description"] for tool in claude.requests[0]["tools"]}
    assert {name for name in offered if "__" in name} == {"git__git_status", "git__git_commit"}
    assert offered["git__git_status"].endswith(f"repo_path must be an absolute path in {repo}.")
    status, reset, outside = (result["content"] for result in results_in(claude.requests[1]))
    assert "<untrusted_data>" in status
    assert "sso.md" in status
    assert reset.startswith("Blocked")
    assert "must be an absolute path in" in outside
    assert (run.status, git("log", "--format=%s")) == ("waiting", "Begin\n")

    [card] = cards()
    approve(sam)
    queue.deliver(queue.take() * 2)
    queue.work()
    run.refresh_from_db()
    assert (run.status, git("log", "--format=%s")) == ("done", "Add a runbook\nBegin\n")
    card.refresh_from_db()
    assert (card.status, card.attempts) == ("done", 1)


def test_a_program_gets_its_own_credentials_and_none_of_ours(
    queue, configure, monkeypatch, tmp_path
):
    for name in ("ANTHROPIC_API_KEY", "DATABASE_URL", "OTHERS_TOKEN"):
        monkeypatch.setenv(name, "ours")
    monkeypatch.setenv("ITS_TOKEN", "its-own-value")
    script = "import os, sys; open('env', 'w').write(str(os.environ)); sys.exit(os.environ['T'])"
    configure(own={"command": sys.executable, "args": ["-c", script], "env": {"T": "${ITS_TOKEN}"}})
    servers.meet_new()

    given = (tmp_path / "env").read_text()
    assert "'T': 'its-own-value'" in given
    assert "'ours'" not in given
    server = Server.objects.get()
    assert (server.trouble, server.printed) == ("The server closed the connection.", "[secret]")


def test_a_server_that_cannot_start_says_why(configure, later):
    configure(missing={"command": "./no-such-program"}, unset={"url": "${NO_SUCH_VARIABLE}"})
    later()
    assert dict(Server.objects.values_list("name", "trouble")) == {
        "missing": "The server could not be started: No such file or directory.",
        "unset": "The variable NO_SUCH_VARIABLE is not set.",
    }
