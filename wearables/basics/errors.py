class UserError(Exception):
    """A caller's mistake. The message is one sentence, safe to show, that names the fix."""


class NotFetched(UserError):
    """A request to a provider failed, and the next may not."""
