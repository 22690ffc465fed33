"""Each allow-list, on its near misses. Nothing here is opened, fetched or run."""

import pytest

from approvals.policy.allowlists import permits
from approvals.policy.document import Restriction


@pytest.fixture
def home(tmp_path):
    notes = tmp_path / "notes"
    for folder in (notes / "a" / "b", tmp_path / "notes-private", tmp_path / "elsewhere"):
        folder.mkdir(parents=True)
    links = {"out": "../elsewhere", "deep": "a/b", "loop": "loop", "dangling": "../not-yet"}
    for name, target in links.items():
        (notes / name).symlink_to(target)
    return tmp_path


@pytest.mark.parametrize(
    ("path", "allowed"),
    [
        *[(path, True) for path in ("notes", "notes/new file.md", "notes/a/../x", "notes/deep/x")],
        ("notes/../../x", False),
        ("notes/..", False),
        ("notes-private/x", False),
        ("notes/out", False),
        ("notes/out/x", False),
        ("notes/out/../x", False),
        ("notes/deep/../../x", False),
        ("notes/missing/../out/x", False),
        ("notes/dangling", False),
        ("notes/loop/../out/x", False),
        ("notes/..\\..\\x", False),
        ("notes/%2e%2e/x", False),
        ("notes/$HOME", False),
        ("notes/o*/x", False),
        ("notes/x\0", False),
        ("notes/.. ", False),
    ],
)
def test_a_path_must_lead_into_the_folder(home, path, allowed):
    folder = str(home / "notes")
    assert permits(Restriction(inside=folder), f"{home}/{path}") is allowed
    assert permits(Restriction(inside=folder, relative_to=str(home)), path) is allowed


@pytest.mark.parametrize("path", ["", "~/x", "-rf", "/x", "file:///x", "C:/x", "../x"])
def test_a_relative_path_must_be_nothing_more(home, path):
    assert not permits(Restriction(inside=str(home), relative_to=str(home)), path)


def test_a_relative_path_is_not_read_from_our_own_folder(home, monkeypatch):
    monkeypatch.chdir(home)
    assert not permits(Restriction(inside=str(home)), "notes")


def test_a_folder_that_cannot_be_seen_cannot_be_checked(tmp_path):
    with pytest.raises(FileNotFoundError):
        permits(Restriction(inside=f"{tmp_path}/gone"), f"{tmp_path}/gone/x")


@pytest.mark.parametrize(
    ("url", "allowed"),
    [
        ("https://docs.example.com", True),
        ("https://Docs.Example.com:443/a/@b?c=d#e", True),
        ("https://docs.example.com.other.example/", False),
        ("https://docs.example.com@other.example/", False),
        ("https://docs.example.com:443@other.example/", False),
        ("https://docs.example.com\\@other.example/", False),
        ("https://other.example#@docs.example.com", False),
        ("https://other.example/docs.example.com", False),
        ("https://me@docs.example.com/", False),
        ("http://docs.example.com/", False),
        ("//docs.example.com/", False),
        ("docs.example.com", False),
        ("https://www.docs.example.com/", False),
        ("https://docs.example.com:8443/", False),
        ("https://docs.example.cоm/", False),
        ("https://docs.example.com/ https://other.example/", False),
        ("https://docs.example.com\n", False),
    ],
)
def test_a_url_must_be_https_on_a_listed_host(url, allowed):
    assert permits(Restriction(hosts=["docs.example.com"]), url) is allowed


@pytest.mark.parametrize(
    ("address", "allowed"),
    [
        ("o'hara+desk@Example.com", True),
        (["a@example.com", "b@example.com"], True),
        (["a@example.com", "b@other.example"], False),
        ("a@example.com.other.example", False),
        ("a@notexample.com", False),
        ("a@mail.example.com", False),
        ("a@example.com@other.example", False),
        ("b@other.example,a@example.com", False),
        ("a@example.com <b@other.example>", False),
        ("b%other.example@example.com", False),
        ("a@example.com\nBcc: b@other.example", False),
        ({"to": "a@example.com"}, False),
        ([["a@example.com"]], False),
        (7, False),
    ],
)
def test_each_recipient_must_be_at_a_listed_domain(address, allowed):
    assert permits(Restriction(domains=["example.com"]), address) is allowed


@pytest.mark.parametrize(
    ("command", "allowed"),
    [
        *[(command, True) for command in ("ls", "ls -l notes/a.md", "git  status")],
        *[(f"ls{rest}", False) for rest in ("; rm", " && rm", " | rm", "\nrm", " > x", " &")],
        *[(f"ls {word}", False) for word in ("$(rm)", "`rm`", "$HOME", "*", "~", "'a'", "a\\ b")],
        *[(command, False) for command in ("lsof", "./ls", "A=1 ls", "git", "git status -v", " ")],
        (["ls", "ls"], False),
    ],
)
def test_a_command_must_be_listed_and_plain(command, allowed):
    assert permits(Restriction(commands=["ls ...", "git status"]), command) is allowed


@pytest.mark.parametrize("nothing", [None, []])
def test_leaving_it_out_passes_only_if_the_policy_says_so(nothing):
    assert not permits(Restriction(domains=["example.com"]), nothing)
    assert permits(Restriction(domains=["example.com"], optional=True), nothing)
