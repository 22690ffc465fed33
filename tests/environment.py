"""The environment variables that configure a desk."""

OURS = ("KITEBASE_", "ANTHROPIC_", "BILLING_", "DATABASE_URL", "EMAIL_URL", "IMAP_URL", "REDIS_URL")
