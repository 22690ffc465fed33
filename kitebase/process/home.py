"""The data folder, and the keys that are made in it on first use."""

import contextlib
import os
import secrets
import tempfile
from pathlib import Path

import platformdirs
from django.core.exceptions import ImproperlyConfigured


def prepare(configured: str, *, demo: bool) -> Path:
    default = platformdirs.user_data_path("kitebase-demo" if demo else "kitebase", appauthor=False)
    home = Path(configured).expanduser().resolve() if configured else default
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        message = f"The data folder {home} can't be made ({error.strerror}). Set KITEBASE_HOME."
        raise ImproperlyConfigured(message) from error
    return home


def key_in(path: Path) -> str:
    if not path.exists():
        # Linked into place, so that processes which start together all read one whole key.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            with contextlib.suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text().strip()
