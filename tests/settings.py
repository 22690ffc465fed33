"""Settings for tests. They ignore the developer's own desk, key and mail server."""

import atexit
import os
import shutil
import tempfile

from tests.environment import OURS

for name in [name for name in os.environ if name.startswith(OURS)]:
    del os.environ[name]
os.environ["KITEBASE_HOME"] = tempfile.mkdtemp(prefix="kitebase-tests-")
atexit.register(shutil.rmtree, os.environ["KITEBASE_HOME"], ignore_errors=True)
os.environ["KITEBASE_SEARCH_MODEL"] = "off"
if url := os.environ.get("TEST_DATABASE_URL"):
    os.environ["DATABASE_URL"] = url

from kitebase.settings import *  # noqa: E402, F403
from kitebase.settings import DATABASES, HOME, MIDDLEWARE  # noqa: E402

if not url:
    # A file, as in real use: threads share an in-memory database badly.
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# All tests come from one address, and many of them with the clock stopped.
SIGN_INS_PER_MINUTE = 1_000_000
# Tests of undoing ask for a hold. The rest would only wait for it.
UNDO_SECONDS = 0
# Each test's client would list every static file again. Real processes serve them to the browser.
MIDDLEWARE.remove("servestatic.middleware.ServeStaticMiddleware")
