"""An agent that runs elsewhere, and knows only the API."""

from itertools import count

from django.test import Client

from kitebase.models import Token


class OutsideAgent:
    def __init__(self, person, name="scout"):
        self.secret = Token.issue(person, agent=name)
        self._client = Client(headers={"Authorization": f"Bearer {self.secret}"})
        self._ids = (f"call-{number}" for number in count())

    def post(self, route, **body):
        return self._client.post(f"/api/v1/{route}", body, "application/json")

    def open(self, key="KITE-142", request="Work this ticket.", **more):
        opened = self.post("mandates", ticket=key, request=request, **more)
        assert opened.status_code == 201, opened.text
        self.key, self.mandate = key, opened.json()["id"]
        return opened.json()

    def send(self, **body):
        return self.post(f"mandates/{self.mandate}/calls", **body)

    def call(self, tool, **arguments):
        self.last = next(self._ids)
        return self.send(id=self.last, tool=tool, arguments={"ticket_id": self.key} | arguments)

    def begin(self, key="KITE-142", **more):
        """Gives what it reads."""
        self.open(key, **more)
        return self.call("get_ticket").json()

    def reply(self, message="We are on it."):
        return self.call("reply_to_customer", message=message)

    def outcome(self, **more):
        """Of its last call."""
        return self.send(id=self.last, **more).json()
