"""Plays Celery's worker by hand, so that a test decides when a message arrives, or if it does."""

from functools import cache

from approvals.plumbing import task_queue
from kitebase.celery import app


@cache
def _load_tasks():
    """Once only: Celery also runs Django's system checks, which take as long as many a test."""
    app.loader.import_default_modules()


class Queue:
    def __init__(self):
        _load_tasks()

    def take(self, *names, most=None):
        """Remove the waiting messages of these queues, or of all, as (task name, arguments)."""
        taken = []
        with app.connection_for_read() as connection:
            for name in names or sorted(task_queue.Queue):
                queue = app.amqp.queues[str(name)].bind(connection.default_channel)
                queue.declare()
                while len(taken) != most and (message := queue.get(no_ack=True)):
                    taken.append((message.headers["task"], message.decode()[0]))
        return taken

    def deliver(self, messages):
        for task, arguments in messages:
            app.tasks[task].run(*arguments)

    def work(self):
        while messages := self.take():
            self.deliver(messages)

    def lose_all(self):
        self.take()
