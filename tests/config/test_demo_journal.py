from statistics import mean

from config.operations.demo import keep_journal
from wearables.basics.days import DAY
from wearables.people.athletes import add_athlete
from wearables.simulator.people import DAYS_WITHOUT_INTERVALS, ON_GARMIN
from wearables.simulator.populate import until_today


def test_the_demos_journal_is_plainly_synthetic_and_its_drinks_show_in_the_nights(db, clock):
    hal, life = add_athlete("hal"), until_today(ON_GARMIN, DAYS_WITHOUT_INTERVALS)

    keep_journal(hal, life)

    assert {(each.name, each.comment.split()[0]) for each in hal.journal.all()} == {
        ("alcohol", "Synthetic:"),
        ("massage", "Synthetic:"),
    }
    drinks = {each.start_day for each in hal.journal.filter(name="alcohol")}
    after, others = (
        mean(day.night.lowest_hr for day in life.days if day.night and (day.day - DAY in drinks) == drank)
        for drank in (True, False)
    )
    assert 2 < after - others < 6
