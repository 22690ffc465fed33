"""`kitebase serve`."""

from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from approvals.models import User
from kitebase.process import server


class Command(BaseCommand):
    help = "Serves the desk. Without REDIS_URL it also runs the agent, in the same process."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="Default: %(default)s.")
        parser.add_argument("--port", type=int, default=8000, help="Default: %(default)s.")

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        if settings.DEMO:
            raise CommandError("Unset KITEBASE_DEMO: it lets people sign in with no password.")
        listener = server.listen(host, port)
        lines = [f"Kitebase is at {server.address_of(listener)}", *server.describe_setup()]
        if not settings.EMBEDDED:
            lines.append("REDIS_URL is set, so the agent needs `kitebase worker` running too.")
        if host not in ("127.0.0.1", "localhost", "::1") and not settings.PUBLIC_URL:
            lines.append(
                "Set KITEBASE_URL to the address that people will use: others are refused."
            )
        if not User.objects.exists():
            lines.append(
                "There are no accounts yet. Make the first admin: kitebase createsuperuser"
            )

        def ready() -> None:
            self.stdout.write("\n".join(lines))
            self.stdout.flush()

        server.serve(listener, with_workers=settings.EMBEDDED, ready=ready)
