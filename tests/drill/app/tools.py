"""Two tools that no run survives."""

import os
import signal

from django.db import OperationalError

from kitebase.toolkit import Arguments, Card, Risk, Tool, register


class NoArguments(Arguments):
    pass


@register
class RaiseError(Tool[NoArguments]):
    name = "raise_error"
    description = "Fails the whole step, as a query that always times out would."
    risk = Risk.READ
    arguments = NoArguments

    def check_scope(self):
        pass

    def card(self):
        return Card(self.name)

    def act(self):
        raise OperationalError("Made up for the drill.")


@register
class KillWorker(RaiseError):
    name = "kill_worker"
    description = "Takes its process down, as a segmentation fault would."

    def act(self):
        os.kill(os.getpid(), signal.SIGKILL)
