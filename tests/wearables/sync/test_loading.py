from wearables.models import Activity, Coverage, Event
from wearables.storage.loading import loaded


def test_rows_are_loaded_as_the_orm_loads_them(direct, training):
    alex = training()
    alex.add_activity(1, icu_hr_zone_times=[900, 2700])
    alex.add_event(2, name="Tempo")
    alex.sync()

    def described(rows):
        return [{name: (value, type(value)) for name, value in vars(row).items() if name != "_state"} for row in rows]

    for model in (Activity, Event, Coverage):
        rows = model.objects.order_by("pk")
        assert described(loaded(rows)) == described(rows) != []
        assert loaded(rows)[0].connection.athlete == alex.athlete
    assert loaded(Activity.objects.filter(connection__in=[])) == []
