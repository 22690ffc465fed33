"""Works out whom an export means: a customer by the helpdesk's id, or one of the team by name."""

import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from pydantic import AliasChoices, AliasPath, BaseModel, Field

from approvals.models import User
from approvals.plumbing.errors import Invalid
from kitebase.desk.imports.files import Source
from kitebase.desk.imports.readers import json_stream, records
from kitebase.desk.imports.readers.records import Id, Text
from kitebase.desk.imports.report import Report


class Person(BaseModel):
    """A Zendesk user, or a Freshdesk contact or agent."""

    id: Id | None = None
    email: Text = Field("", validation_alias=AliasChoices("email", AliasPath("contact", "email")))
    name: Text = Field("", validation_alias=AliasChoices("name", AliasPath("contact", "name")))
    role: Text = ""


class Directory:
    """The people listed in any file of one import. There may be millions, so it is on disk."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self._unread = list(sources)
        # With no name, SQLite makes a temporary file that nothing else can open.
        self._people = sqlite3.connect("")
        self._people.execute("CREATE TABLE people (id INTEGER PRIMARY KEY, person TEXT)")

    def close(self) -> None:
        self._people.close()

    def find(self, person_id: int | None, given: Person | None = None) -> Person:
        if given and given.id is not None:
            person_id = given.id
        if (given and given.email) or person_id is None:
            return given or Person()
        while self._unread:
            self._read(self._unread.pop())
        found = self._people.execute("SELECT person FROM people WHERE id = ?", [person_id])
        if row := found.fetchone():
            return Person.model_validate_json(row[0])
        return Person(id=person_id, name=given.name if given else "")

    def _read(self, source: Source) -> None:
        # A fault is reported once, when the import itself comes to it.
        unheard = Report(lambda remark: None)
        with unheard.refusing(source):
            for record in records.read(source, unheard) if json_stream.is_json(source) else []:
                if record.kind is records.Kind.PERSON:
                    with suppress(Invalid):
                        self._add(record.parsed(Person))

    def _add(self, person: Person) -> None:
        row = (person.id, person.model_dump_json())
        self._people.execute("INSERT OR REPLACE INTO people VALUES (?, ?)", row)


class Team:
    """Usernames by username, address and full name, leaving out any that two people share."""

    def __init__(self) -> None:
        known: defaultdict[str, set[str]] = defaultdict(set)
        for user in User.objects.team():
            for name in filter(None, [user.username, user.email, user.get_full_name()]):
                known[name.casefold()].add(user.username)
        self._usernames = {name: users.pop() for name, users in known.items() if len(users) == 1}

    def find(self, *names: str) -> str:
        return next(filter(None, (self._usernames.get(name.casefold()) for name in names)), "")
