"""The ways in which a person's request is refused. Each message is written for that person."""


class Refusal(Exception):
    status = 400


class NoAuthority(Refusal):
    status = 403


class NotFound(Refusal):
    status = 404


class Conflict(Refusal):
    """Things no longer stand as the person saw them."""

    status = 409


class Invalid(Refusal):
    status = 422


class TooMany(Refusal):
    status = 429

    def __init__(self, message: str, *, retry_after: int) -> None:
        super().__init__(message)
        self.retry_after = retry_after
