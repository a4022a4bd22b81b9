"""The four ways an upstream request fails. Messages are ours and never quote a reply."""


class UpstreamError(Exception):
    pass


class ReconnectNeeded(UpstreamError):
    pass


class PermissionMissing(UpstreamError):
    pass


class BadPayload(UpstreamError):
    pass


class RetryLater(UpstreamError):
    def __init__(self, message: str, *, whole_connection: bool = False, wait_s: float | None = None) -> None:
        super().__init__(message)
        self.whole_connection = whole_connection or wait_s is not None
        self.wait_s = wait_s
        """A wait that the provider demands, which nothing may shorten."""
