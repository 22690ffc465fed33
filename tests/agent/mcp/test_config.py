"""The file of servers, as people write it."""

import pytest
from django.core.exceptions import ImproperlyConfigured

from agent.mcp.config import read_servers


@pytest.fixture
def read(tmp_path):
    def read(entries, encoding="utf-8"):
        (tmp_path / "mcp.json").write_text(f'{{"mcpServers": {entries}}}', encoding)
        return read_servers(str(tmp_path / "mcp.json"))

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_variables_are_filled_in_only_on_connecting(read, encoding, monkeypatch):
    on = '{"type": "stdio", "command": "é", "args": ["${A}", "${B:-b}", "$C"]}'
    [server] = read(
        f'{{"on": {on}, "off": {{"command": "x", "disabled": true}}}}', encoding
    ).values()
    monkeypatch.setenv("A", "a")
    assert (server.command, server.expanded().args) == ("é", ["a", "b", "$C"])


@pytest.mark.parametrize(
    ("entries", "fault"),
    [
        ("[]", "must look like"),
        ('{\n"a": {"command": "x"},\n}', "not valid JSON"),
        ('{"a": {"command": "x"}, "a": {"command": "y"}}', "twice"),
        ('{"a__b": {"command": "x"}}', "Rename 'a__b'"),
        ('{"a": "x"}', "must be an object"),
        ('{"a": {"command": "x", "url": "https://a.example"}}', "either"),
        ('{"a": {"command": "x", "arg": []}}', "Did you mean 'args'"),
        ('{"a": {"command": "x", "args": "y"}}', "args: Input should be a valid list"),
        ('{"a": {"command": "x", "timeout": 30000}}', "300 seconds"),
        ('{"a": {"command": "${env:X}"}}', "Write a variable as"),
        ('{"a": {"url": "https://a.example", "type": "sse"}}', 'must be "http"'),
        ('{"a": {"url": "https://a.example", "headers": {"A": "b\xa0c"}}}', "no-break space"),
        ('{"a": {"url": "a.example"}}', "must start with"),
    ],
)
def test_a_fault_is_named(read, entries, fault):
    with pytest.raises(ImproperlyConfigured, match=fault):
        read(entries)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ImproperlyConfigured, match=r"gone\.json: It can't be read"):
        read_servers(str(tmp_path / "gone.json"))
