"""The fault drill: `make drill`. docs/deployment.md says what it does and what it has shown."""
