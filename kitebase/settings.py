"""Django's settings, from the environment. docs/operations.md lists the variables."""

import os
import ssl
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import django_stubs_ext
import environ
from django.core.exceptions import ImproperlyConfigured
from standardwebhooks.webhooks import EmptyWebhookSecretError, Webhook

from agent.mcp.config import read_servers
from kitebase.desk.mail.account import Account
from kitebase.process import home

django_stubs_ext.monkeypatch()
env = environ.Env()


def _setting(name: str, default: str = "") -> str:
    """A variable that is set but empty counts as unset."""
    return os.environ.get(name, "").strip() or default


def _url(name: str, *schemes: str) -> str:
    url, starts = _setting(name), tuple(f"{scheme}://" for scheme in schemes)
    if url and not url.startswith(starts):
        raise ImproperlyConfigured(f"{name} must start with one of {', '.join(starts)}")
    return url


def _choice(name: str, *choices: str) -> str:
    """The first is the default."""
    choice = _setting(name, choices[0]).lower()
    if choice not in choices:
        raise ImproperlyConfigured(f"{name} must be one of {', '.join(choices)}.")
    return choice


def _count(name: str, default: int, *, least: int = 1, most: int | None = None) -> int:
    count = _setting(name, str(default))
    if not count.isdecimal() or not least <= int(count) <= (most or int(count)):
        bounds = f"from {least} to {most}" if most else f"{least} or more"
        raise ImproperlyConfigured(f"{name} must be a whole number, {bounds}.")
    return int(count)


DEMO = env.bool("KITEBASE_DEMO", False)
DEBUG = env.bool("KITEBASE_DEBUG", False)
HOME = home.prepare(_setting("KITEBASE_HOME"), demo=DEMO)
SECRET_KEY = _setting("KITEBASE_SECRET_KEY") or home.key_in(HOME / "secret_key")
REDIS_URL = _url("REDIS_URL", "redis", "rediss")
EMBEDDED = not REDIS_URL

INSTALLED_APPS = [
    "kitebase",
    "kitebase.demo",
    "kitebase.desk",
    "kitebase.desk.imports",
    "kitebase.notifications",
    "kitebase.setup",
    *_setting("KITEBASE_APPS").replace(",", " ").split(),
    "agent",
    "approvals",
    "axes",
    "servestatic",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "kitebase.web.middleware.redirect_to_https",
    "servestatic.middleware.ServeStaticMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    # In this order, someone whose cookies have gone is asked to sign in, and not refused.
    "kitebase.web.middleware.SignInFirst",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "kitebase.web.middleware.readers_zone",
    "kitebase.web.rate_limits.limit_forms",
    "kitebase.web.middleware.acting_user",
    "kitebase.web.once.act_once",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "kitebase.urls"
TIME_ZONE = _setting("KITEBASE_TIME_ZONE", "UTC")
try:
    ZoneInfo(TIME_ZONE)
except (OSError, ValueError, ZoneInfoNotFoundError):
    raise ImproperlyConfigured("KITEBASE_TIME_ZONE must be a name such as Europe/Berlin.") from None
USE_I18N = False

# Pages. A wheel carries the templates and static files inside this package.

_package = Path(__file__).parent
_assets = _package / "_assets" if (_package / "_assets").is_dir() else _package.parent
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_assets / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "kitebase.web.context.site",
            ]
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [_assets / "static"]
SERVESTATIC_USE_FINDERS = True
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

# The database.

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
_database: dict[str, Any] = (
    env.db_url_config(_database_url)
    if (_database_url := _url("DATABASE_URL", "postgres", "postgresql", "sqlite"))
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": HOME / "kitebase.sqlite3"}
)
if _database["ENGINE"] == "django.db.backends.sqlite3":
    _database["OPTIONS"] = {
        # Each transaction takes the write lock as it begins, which stands in for row locks.
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
    }
else:
    _database["ENGINE"] = "kitebase.process.postgresql"
    _database["OPTIONS"] = {
        "connect_timeout": 10,
        # Left to retry for minutes, the pool would wait ever longer, and miss the server's return.
        "pool": {"min_size": 1, "max_size": 16, "timeout": 15, "reconnect_timeout": 4},
        **_database.get("OPTIONS", {}),
    }
DATABASES = {"default": _database}

# Tasks and pushes.

RUN_THREADS = _count("KITEBASE_RUN_THREADS", 16)
CELERY_BROKER_URL = REDIS_URL or "memory://localhost"
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_ROUTES = {
    "agent.list_tools": {"queue": "mcp"},
    "agent.*": {"queue": "runs"},
    "approvals.*": {"queue": "effects"},
    "desk.poll_mailbox": {"queue": "polls"},
    "desk.embed_articles": {"queue": "runs"},
    "desk.translate": {"queue": "translations"},
    "desk.*": {"queue": "effects"},
    "imports.*": {"queue": "runs"},
    "notifications.*": {"queue": "notifications"},
    "accounts.*": {"queue": "effects"},
    "setup.test_on_runs": {"queue": "runs"},
    "setup.test_on_effects": {"queue": "effects"},
}
# A message that can't be sent is given up at once: the sweep will find its row.
CELERY_TASK_PUBLISH_RETRY = False
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = False
if REDIS_URL:
    if REDIS_URL.startswith("rediss://"):
        # Celery would otherwise accept any certificate.
        CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": ssl.CERT_REQUIRED}
    CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, float] = {
        "max_retries": 0,
        "socket_connect_timeout": 2,
        "socket_timeout": 5,
    }
    CHANNEL_LAYERS: dict[str, Any] = {
        "default": {
            "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
            "CONFIG": {"hosts": [{"address": REDIS_URL, "socket_connect_timeout": 2}]},
        }
    }
else:
    CELERY_BROKER_TRANSPORT = "kitebase.process.broker:Transport"
    CHANNEL_LAYERS = {"default": {"BACKEND": "kitebase.process.channel_layer.ThreadSafeLayer"}}

# Who may come in.

AUTH_USER_MODEL = "approvals.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "kitebase.accounts.sso.PasswordSwitch",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "review"
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = 0.25
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
PUBLIC_URL = "" if DEMO else _setting("KITEBASE_URL").rstrip("/")
if PUBLIC_URL:
    _public = urlsplit(PUBLIC_URL)
    if _public.scheme not in ("http", "https") or not _public.hostname or _public.path:
        raise ImproperlyConfigured("KITEBASE_URL must look like https://support.example.com.")
    ALLOWED_HOSTS.append(_public.hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = BEHIND_HTTPS = PUBLIC_URL.lower().startswith("https:")
SECURE_HSTS_SECONDS = 365 * 86_400 if BEHIND_HTTPS else 0
SILENCED_SYSTEM_CHECKS = [
    # HSTS for subdomains, and its preload list, bind hosts that are not the desk's.
    *("security.W005", "security.W021"),
    # Our own middleware redirects in place of SECURE_SSL_REDIRECT.
    "security.W008",
]
# Cookies ignore ports, so the demo would otherwise sign people out of a desk on the same machine.
SESSION_COOKIE_NAME = "kitebase_demo" if DEMO else "kitebase"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
        "object-src": ["'none'"],
    }
}
DATA_UPLOAD_MAX_MEMORY_SIZE = 2 * 1024 * 1024
MAX_UPLOAD = 100 * 2**20
MAX_REPLY_FILES = 15 * 2**20
UNDO_SECONDS = _count("KITEBASE_UNDO_SECONDS", 10, least=0, most=300)
REQUESTS_PER_MINUTE = _count("KITEBASE_REQUESTS_PER_MINUTE", 20_000)
SIGN_INS_PER_MINUTE = _count("KITEBASE_SIGN_INS_PER_MINUTE", 300)

# Tickets.

TICKET_PREFIX = _setting("KITEBASE_TICKET_PREFIX", "KITE").upper()
if not (TICKET_PREFIX.isascii() and TICKET_PREFIX.isalpha() and 2 <= len(TICKET_PREFIX) <= 10):
    raise ImproperlyConfigured("KITEBASE_TICKET_PREFIX must be 2 to 10 letters, such as ACME.")

# Search by meaning: a folder that holds the model, or "off". If it is empty, the model is fetched.

SEARCH_MODEL = _setting("KITEBASE_SEARCH_MODEL")

# The audit log. The first key signs, and any of them verifies.

AUDIT_KEYS = _setting("KITEBASE_AUDIT_KEYS").split() or [SECRET_KEY]
AUDIT_ANCHOR = Path(_setting("KITEBASE_AUDIT_ANCHOR") or HOME / "newest_seal")
RETENTION_DAYS = _count("KITEBASE_RETENTION_DAYS", 0) if _setting("KITEBASE_RETENTION_DAYS") else 0

# Stored secrets. The first key encrypts, and any of them decrypts. A backup holds the generated
# secret key, so that one is never among them.

ENCRYPTION_KEYS = _setting("KITEBASE_ENCRYPTION_KEYS").split()
if any(len(key) < 32 for key in ENCRYPTION_KEYS):
    raise ImproperlyConfigured("Each of KITEBASE_ENCRYPTION_KEYS must have 32 characters or more.")
if _setting("KITEBASE_SECRET_KEY"):
    ENCRYPTION_KEYS.append(SECRET_KEY)
if not ENCRYPTION_KEYS or (HOME / "encryption_key").exists():
    ENCRYPTION_KEYS.append(home.key_in(HOME / "encryption_key"))

# Claude.

ANTHROPIC_API_KEY = _setting("ANTHROPIC_API_KEY")
ANTHROPIC_BASE_URL = _setting("ANTHROPIC_BASE_URL")
AGENT_MODEL = _setting("KITEBASE_MODEL", "claude-sonnet-5-6" if ANTHROPIC_API_KEY else "offline")
AGENT_STAND_IN = "kitebase.demo.standin.respond"
MCP_SERVERS = read_servers(_setting("KITEBASE_MCP_CONFIG"))

# Mail.

DEFAULT_FROM_EMAIL = _setting("KITEBASE_FROM_EMAIL", "Kitebase Support <support@kitebase.example>")
MAIL_SIGNATURE = _setting("KITEBASE_SIGNATURE").replace("\\n", "\n")
MAX_MAIL_SIZE = 40 * 2**20
MAIL_ONLY_TO = _setting("KITEBASE_SEND_ONLY_TO").lower().replace(",", " ").split()
if any("@" in domain for domain in MAIL_ONLY_TO):
    raise ImproperlyConfigured("KITEBASE_SEND_ONLY_TO must list domains, such as example.com.")
MAIL_PROVIDER = _setting("KITEBASE_MAIL_PROVIDER").strip().lower()
if MAIL_PROVIDER not in ("", "google", "microsoft") and "." not in MAIL_PROVIDER:
    raise ImproperlyConfigured(
        "KITEBASE_MAIL_PROVIDER must be google, microsoft, or the name that your mail server puts "
        "first in Authentication-Results, such as mx.example.com."
    )
MAIL_TOKEN = _setting("KITEBASE_MAIL_TOKEN")
if 0 < len(MAIL_TOKEN) < 20:
    raise ImproperlyConfigured("KITEBASE_MAIL_TOKEN must have 20 characters or more.")
# The demo never reads a real mailbox, since it would mark the mail as read.
_imap_url = "" if DEMO else _url("IMAP_URL", "imaps", "imap")
IMAP_ACCOUNT = Account.from_url(_imap_url) if _imap_url else None
POLL_SECONDS = _count("KITEBASE_POLL_SECONDS", 20)
EMAIL_TIMEOUT = 30
if _email_url := _url("EMAIL_URL", *env.EMAIL_SCHEMES):
    _backend = "kitebase.desk.mail.smtp.Backend" if _email_url.startswith("smtp") else None
    globals().update(env.email_url_config(_email_url, _backend))
    MAIL_FOLDER = None
else:
    EMAIL_BACKEND = "kitebase.desk.mail.outbound.FolderBackend"
    MAIL_FOLDER = HOME / "mail"

# Notifications.

NOTIFY_URLS = "" if DEMO else _setting("NOTIFY_URLS")
NOTIFY_AFTER_MINUTES = _count("KITEBASE_NOTIFY_AFTER_MINUTES", 10)
# Where links lead if there is no PUBLIC_URL. `serve` puts its own address here.
LOCAL_URL = "http://127.0.0.1:8000"

# Refunds.

BILLING_URL = _url("BILLING_URL", "http", "https")
BILLING_SECRET = _setting("BILLING_SECRET")
if BILLING_URL:
    try:
        Webhook(BILLING_SECRET)
    except (ValueError, EmptyWebhookSecretError):
        message = "BILLING_URL needs a BILLING_SECRET: whsec_ and then a key in base64."
        raise ImproperlyConfigured(message) from None

# Logs.

_log_format = _choice("KITEBASE_LOG_FORMAT", "text", "json")
_log_level = _choice("KITEBASE_LOG_LEVEL", "warning", "info").upper()
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "text": {"class": "kitebase.process.log_formats.TextFormatter"},
        "json": {"class": "kitebase.process.log_formats.JsonFormatter"},
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": _log_format}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        # Only our own: at this level, libraries log addresses and the arguments of calls.
        **{package: {"level": _log_level} for package in ("agent", "approvals", "kitebase")},
        # It would log a URL that it can't read, secret and all.
        "apprise": {"level": "CRITICAL"},
        # It would log what a server sent, which may be a customer's words.
        "mcp": {"level": "CRITICAL"},
        # It would log pieces of a damaged attachment.
        "pypdf": {"level": "CRITICAL"},
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
    },
}
DEFAULT_EXCEPTION_REPORTER = "kitebase.process.log_formats.MaskingReporter"
