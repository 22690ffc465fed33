"""The environment variables that configure a desk."""

OURS = (
    "KITEBASE_",
    "ANTHROPIC_",
    "BILLING_",
    "DATABASE_URL",
    "EMAIL_URL",
    "IMAP_URL",
    "NOTIFY_URLS",
    "REDIS_URL",
)
