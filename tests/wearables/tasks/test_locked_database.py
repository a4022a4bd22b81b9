"""Questions, while another process holds SQLite's write lock."""

import shutil

import pytest
from django.db import connection, transaction

from mcpgateway.models import AccessEntry
from tests.support.mcp import Assistant, column
from tests.support.oauth import Visitor
from wearables.lifecycle import erasing
from wearables.storage import spool

pytestmark = pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL has no such lock")


def test_an_answer_leaves_and_its_entry_outlives_a_kill_and_is_made_once(alex, cli, operator, settings, tmp_path):
    server = cli.serve("--no-sync")
    ask, visitor = Assistant.with_key(server.url, [alex]), Visitor(server.url).become(operator)

    with transaction.atomic():
        assert list(column(ask.call("get_sleep"), "total_h").values()) == [8]
        assert ask.error("get_sleep", athlete="nobody")
        assert [visitor.get(path).status_code for path in ("/", alex.page, "/healthz")] == [200] * 3
        server.process.kill()
        server.finish()
    shutil.copytree(settings.DATA_DIR / "spool", tmp_path / "spool")
    cli("athlete", "list")
    # As if the kill had come between storing the entries and deleting their files.
    shutil.copytree(tmp_path / "spool", settings.DATA_DIR / "spool", dirs_exist_ok=True)
    (settings.DATA_DIR / "spool/after-a-power-cut.xml").write_bytes(bytes(300))
    cli("athlete", "list")

    entries = AccessEntry.objects.order_by("at").values_list("athlete", "tool", "outcome")
    assert list(entries) == [(alex.athlete.pk, "get_sleep", "answered"), (None, "get_sleep", "refused")]
    assert list((settings.DATA_DIR / "spool").iterdir()) == []


def test_the_log_page_is_complete_and_an_erase_takes_waiting_entries_too(alex, ring, assistant, server, operator):
    bea = ring("bea")
    alexs, beas = assistant(alex), assistant(bea.sync())
    with transaction.atomic():
        alexs.call("get_sleep")
    assert "get_sleep" in Visitor(server).become(operator).get("/log/").text
    with transaction.atomic():
        beas.call("get_tags")

    erasing.erase_athlete(bea.athlete)

    spool.flush()
    assert list(AccessEntry.objects.values_list("tool", flat=True)) == ["get_sleep"]


def test_the_rate_limit_holds(clock, assistant, settings):
    clock.move_to("2026-03-03T12:00:00Z", tick=False)
    settings.GRANT_REQUESTS_PER_MINUTE = 20
    ask = assistant()

    with transaction.atomic():
        statuses = [ask.post("ping").status_code for _ in range(22)]

    assert statuses == [200] * 20 + [429] * 2
