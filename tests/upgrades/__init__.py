"""What each release stored and named, which this version must still open and answer to."""
