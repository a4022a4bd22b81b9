from wearables.basics.days import DAY, Span
from wearables.people import journal


def note(athlete, name, days_ago, until=None, comment=""):
    """`until` is in days ago too."""
    today = athlete.today()
    days = Span(today - days_ago * DAY, today - (days_ago if until is None else until) * DAY)
    return journal.add(athlete, name, days, comment)[0]


def written(athlete):
    return list(athlete.journal.order_by("start_day", "pk").values_list("name", "comment", "start_day", "end_day"))
