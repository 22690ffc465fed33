"""What the drill installs in the desk under test, by `KITEBASE_APPS`."""
