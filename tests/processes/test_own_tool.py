"""The example in docs/tools.md, in a package outside the checkout."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.processes.steps import make_admin
from tests.support.claude import FakeClaude, calls, says
from tests.support.desk import KITEBASE
from tests.support.docs import examples


@pytest.fixture
def acme():
    class Trials(BaseHTTPRequestHandler):
        def do_POST(self):
            server.extended.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Trials) as server:
        server.extended = []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_the_manuals_tool_runs_by_its_rule_and_otherwise_asks(desk, acme, tmp_path):
    (tmp_path / "acme").mkdir()
    (tmp_path / "acme/__init__.py").touch()
    (tmp_path / "acme/tools.py").write_text(examples("tools.md", "python"))
    (tmp_path / "policy.toml").write_text("format = 1\n" + examples("tools.md", "toml"))
    with FakeClaude() as claude:
        claude.script(*(calls(("extend_trial", {"days": days})) for days in (7, 60)), says("Done."))
        desk.command = KITEBASE
        desk.env |= {
            "PYTHONPATH": str(tmp_path),
            "KITEBASE_APPS": "acme",
            "ACME_URL": f"http://127.0.0.1:{acme.server_port}/",
            "ANTHROPIC_API_KEY": claude.key,
            "ANTHROPIC_BASE_URL": claude.url,
        }
        make_admin(desk, "ada")
        desk.run("policy", "apply", tmp_path / "policy.toml")
        api = desk.start("serve").api("ada")
        ticket = api.post("tickets", subject="Trial", body="More?", customer_email="kim@k.example")
        run = api.post("runs", ticket=ticket["key"], request="Extend it.")

        card = api.card(ticket["key"], "extend_trial")
        assert acme.extended == [{"account": "kim@k.example", "days": 7}]
        api.decide(card, "edit", arguments={"days": 14})
        assert api.finished(run["id"])["status"] == "done"
    assert [body["days"] for body in acme.extended] == [7, 14]
