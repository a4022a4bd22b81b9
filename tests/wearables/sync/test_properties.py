from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.stored import snapshot
from tests.support.tasks import clear_cache
from wearables.models import Athlete
from wearables.simulator.oura import records
from wearables.sync.derive import rebuild

# Few ids, and days on both sides of the windows' edges, so that edits collide and records move.
edits = st.tuples(
    st.sampled_from(["sleep", "sleep", "daily_readiness", "heartrate", "enhanced_tag", "workout"]),
    st.integers(0, 3),
    st.sampled_from([1, 2, 13, 14, 15, 41, 42, 103, 104]),
    st.integers(0, 23),
    st.sampled_from(["long_sleep", "sleep", "rest", "deleted", None, "remove"]),
)


def apply(ring, collection, number, days_ago, hour, kind):
    day, moment = ring.day(days_ago), ring.at(days_ago, hour)
    readiness = {"temperature_deviation": hour / 100}
    record = {
        "sleep": records.sleep(day, moment, 1800 * (hour + 1), type=kind, average_hrv=30 + hour, readiness=readiness),
        "daily_readiness": records.daily_readiness(day, 50 + hour, temperature_deviation=0.5 if kind else None),
        "heartrate": records.heartrate(moment, 50 + number),
        "enhanced_tag": records.enhanced_tag(moment, kind),
        "workout": records.workout(moment, 30, kind or "walking"),
    }[collection] | {"id": f"record-{number}"}
    others = [each for each in ring.account.records[collection] if each["id"] != record["id"]]
    ring.account.records[collection] = others if kind == "remove" else [record, *others]


@settings(max_examples=8)
@given(
    zone=st.sampled_from(["Pacific/Auckland", "America/Los_Angeles", "UTC"]),
    rounds=st.lists(st.lists(edits, min_size=4, max_size=12), min_size=2, max_size=3),
)
def test_incremental_sync_equals_a_rebuild_and_a_fresh_sync_and_repeats_change_nothing(ring, zone, rounds):
    Athlete.objects.all().delete()
    alex = ring(zone=zone)
    for changes in rounds:
        for change in changes:
            apply(alex, *change)
        incremental = snapshot(alex.sync(full=True).connection)
        rebuild(alex.connection)
        assert snapshot(alex.connection) == incremental

    # One more pass confirms any removal that was held back.
    settled = snapshot(alex.sync(full=True).connection)
    assert snapshot(alex.sync(full=True).connection) == settled
    clear_cache(alex.athlete)
    assert snapshot(alex.sync().connection) == settled
