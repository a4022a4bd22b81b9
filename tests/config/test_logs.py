import logging

import pytest

from config.logs import DiscreetFormatter
from tests.support import leaks
from tests.support.http import web


def test_the_search_after_every_test_would_find_a_secret(server):
    web.post(f"{server}/oauth/token", data={"client_secret": "a secret of no known shape"})
    logging.getLogger("wearables").debug("Careless: a secret of no known shape, and sim-key-alex.")

    assert leaks.take_leaks() == ["a secret of no known shape", "sim-key-alex"]


@pytest.mark.parametrize("is_an_argument", [False, True])
def test_logs_hold_no_key_query_or_exception_message(is_an_argument):
    hrv = "47.25"
    try:
        int(hrv)
    except ValueError as error:
        message = "%s /adopted-token-123/sse /oauth/cb?code=abc&state=def Bearer wmk_secret http://localhost:8000/mcp"
        arguments = (error if is_an_argument else "GET",)
        record = logging.LogRecord("test", logging.ERROR, "", 0, message, arguments, (ValueError, error, None))

    line = DiscreetFormatter().format(record)

    assert "ValueError" in line
    assert "http://localhost:8000/mcp" in line
    assert [secret for secret in (hrv, "adopted-token", "abc", "wmk_secret") if secret in line] == []
