"""A real OAuth and OpenID Connect issuer on loopback: Glewlwyd, from Debian's package.

Each of its refresh tokens works once, and a second use ends the whole grant.
"""

import json
import shutil
import sqlite3
import tempfile
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import httpx2
from joserfc.jwk import RSAKey

from tests.support.desk import Process, steady_port

PROGRAM = ("glewlwyd",)
SCHEMA = Path("/usr/share/dbconfig-common/data/glewlwyd/install/sqlite3")
PAGES = Path("/usr/share/glewlwyd")
CLIENT, OTHER_CLIENT, SECRET = "kitebase", "another", "the~client.s3cret_of-the-tests"
PASSWORD = "at the issuer"
CONFIG = """
port={port}
bind_address="127.0.0.1"
external_url="{url}"
login_url="login.html"
api_prefix="api"
static_files_path="{folder}/pages/"
static_files_mime_types=(
  {{extension=".html"; mime_type="text/html"}},
  {{extension=".css"; mime_type="text/css"}},
  {{extension=".js"; mime_type="application/javascript"}},
  {{extension=".json"; mime_type="application/json"}}
)
log_mode="console"
log_level="INFO"
cookie_secure=0
session_key="glewlwyd"
admin_scope="g_admin"
profile_scope="g_profile"
user_module_path="/usr/lib/glewlwyd/user"
client_module_path="/usr/lib/glewlwyd/client"
user_auth_scheme_module_path="/usr/lib/glewlwyd/scheme"
plugin_module_path="/usr/lib/glewlwyd/plugin"
hash_algorithm="SHA512"
database={{type="sqlite3"; path="{folder}/issuer.sqlite3"}}
"""
QUICK_HASHES = """
UPDATE g_user_module_instance
SET gumi_parameters = json_set(gumi_parameters, '$.pbkdf2-iterations', 1);
UPDATE g_client_module_instance
SET gcmi_parameters = json_set(gcmi_parameters, '$.pbkdf2-iterations', 1);
"""
REALM = {
    "jwt-type": "rsa",
    "jwt-key-size": "256",
    "jwks-show": True,
    "access-token-duration": 3600,
    "refresh-token-duration": 90 * 86_400,
    "code-duration": 600,
    "refresh-token-one-use": "always",
    "refresh-token-rolling": True,
    "allow-non-oidc": True,
    "auth-type-code-enabled": True,
    "auth-type-client-enabled": True,
    "auth-type-refresh-enabled": True,
    "pkce-allowed": True,
    "pkce-required": True,
    "subject-type": "public",
    "email-claim": "mandatory",
    "introspection-revocation-allowed": True,
    "introspection-revocation-allow-target-client": True,
}


class Issuer:
    def __init__(self, program, scopes=()):
        self._program, self.scopes = program, ["openid", "email", "profile", *scopes]
        self.port = steady_port()
        self.root = f"http://127.0.0.1:{self.port}"
        self.url = f"{self.root}/api/oidc"

    def __enter__(self):
        with ExitStack() as stack:
            self._folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="issuer-")))
            process = Process([self._program, "--config-file", self._configure()])
            stack.callback(process.close)
            self._admin = stack.enter_context(self._browser())
            process.wait_until(self._lets_the_admin_in)
            for scope in self.scopes[1:]:
                self._ask("POST", "scope/", name=scope, password_required=True, scheme={})
            self._ask("PUT", "scope/openid", password_required=True, scheme={})
            self._key = RSAKey.generate_key(2048)
            self.add_realm("oidc")
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *exception):
        self._stack.close()

    def add_realm(self, name):
        """Another issuer, with the same key, people and clients."""
        self._ask("POST", "mod/plugin/", **self._realm(name))
        return f"{self.root}/api/{name}"

    def change_key(self):
        self._key = RSAKey.generate_key(2048)
        self._ask("PUT", "mod/plugin/oidc", **self._realm("oidc"))
        self._ask("PUT", "mod/plugin/oidc/reset")

    def register(self, client, *redirects):
        self._put(
            "client",
            client,
            client_id=client,
            name=client,
            confidential=True,
            password=SECRET,
            redirect_uri=redirects,
            authorization_type=["code", "refresh_token", "client_credentials"],
            token_endpoint_auth_method=["client_secret_basic", "client_secret_post"],
        )

    def add_person(self, name, email):
        """Or change their address."""
        self._put("user", name, username=name, email=email, password=PASSWORD)

    def consent(self, address, person):
        """Sign in and agree, as its pages would. Gives the address that it leads back to."""
        asked = dict(parse_qsl(urlsplit(address).query))
        with self._browser() as browser:
            browser.post("auth/", json={"username": person, "password": PASSWORD})
            browser.put(f"auth/grant/{asked['client_id']}", json={"scope": asked["scope"]})
            return browser.get(f"{address}&g_continue").headers["Location"]

    def expire_access_tokens(self):
        self._sql("UPDATE gpo_access_token SET gpoa_issued_at = gpoa_issued_at - 7200")

    def revoke(self, token, kind):
        data = {"token": token, "token_type_hint": kind}
        self._admin.post("oidc/revoke", data=data, auth=(CLIENT, SECRET)).raise_for_status()

    @property
    def tokens_issued(self):
        return self._sql("SELECT count(*) FROM gpo_access_token")[0]

    def _realm(self, name):
        keys = {"key": self._key.as_pem(True).decode(), "cert": self._key.as_pem(False).decode()}
        parameters = REALM | keys | {"iss": f"{self.root}/api/{name}"}
        return {"module": "oidc", "name": name, "display_name": name, "parameters": parameters}

    def _put(self, kind, key, **fields):
        is_new = self._admin.get(f"{kind}/{key}").status_code == 404
        method, path = ("POST", f"{kind}/") if is_new else ("PUT", f"{kind}/{key}")
        self._ask(method, path, scope=self.scopes, enabled=True, **fields)

    def _ask(self, method, path, **fields):
        answer = self._admin.request(method, path, json=fields)
        assert answer.is_success, f"{method} {path}: {answer.status_code} {answer.text}"

    def _browser(self):
        """It speaks plain HTTP, so it need not load any certificates."""
        return httpx2.Client(
            base_url=f"{self.root}/api/", timeout=30, trust_env=False, verify=False
        )

    def _lets_the_admin_in(self):
        with suppress(httpx2.TransportError):
            # The account that its schema comes with.
            login = {"username": "admin", "password": "password"}
            return self._admin.post("auth/", json=login).is_success

    def _sql(self, statement):
        with closing(sqlite3.connect(self._folder / "issuer.sqlite3", timeout=30)) as db, db:
            return db.execute(statement).fetchone()

    def _configure(self):
        folder = self._folder
        with closing(sqlite3.connect(folder / "issuer.sqlite3")) as db:
            db.executescript(f"PRAGMA synchronous=OFF; {SCHEMA.read_text()} {QUICK_HASHES}")
            db.execute("PRAGMA journal_mode=WAL")
        # It serves no file through a link, and Debian's pages are full of them.
        unused = shutil.ignore_patterns("config.json", "*.map", "admin.js", "profile.js")
        shutil.copytree(PAGES / "webapp", folder / "pages", ignore=unused)
        pages = json.loads((PAGES / "templates/config.json").read_text())
        (folder / "pages/config.json").write_text(json.dumps(pages | {"GlewlwydUrl": "/"}))
        config = CONFIG.format(port=self.port, url=self.root, folder=folder)
        (folder / "issuer.conf").write_text(config)
        return folder / "issuer.conf"
