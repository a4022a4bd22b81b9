import csv
import io
import json

import pytest
from django.db.models import Q

from tests.support.files import import_file, read_zip, write_zip
from tests.support.journal import note, written
from tests.support.tasks import clear_cache
from wearables.access import CATEGORIES, authorise
from wearables.basics.days import Span
from wearables.basics.errors import UserError
from wearables.lifecycle import erasing
from wearables.models import JournalEntry, Task
from wearables.people import journal
from wearables.people.athletes import add_athlete
from wearables.sync.derive import rebuild
from wearables.tasks.running import attended
from wearables.transfer import exporting, imports

pytestmark = pytest.mark.usefixtures("transactional_db")


def files_of(athlete):
    (who,) = authorise(None, Q(pk=athlete.pk), CATEGORIES, for_assistant=False).athletes
    with exporting.export(who) as file:
        return read_zip(file)


def test_a_journal_travels_in_an_export_and_comes_back_once(tmp_path):
    sam, copy = add_athlete("sam"), add_athlete("copy")
    entry = note(sam, "=1+1", 3, until=1, comment="@home, 王芳")
    note(sam, "period", 0)
    files = files_of(sam)
    first = write_zip(tmp_path / "first.zip", files)

    row = next(csv.DictReader(io.StringIO(files["tags.csv"].decode("utf-8-sig"))))
    assert (row["source"], row["name"], row["comment"]) == ("journal", "'=1+1", "'@home, 王芳")
    assert "Stored 2 new" in import_file(copy, first)
    assert "Stored 0 new" in import_file(copy, first)
    assert written(copy) == written(sam)

    journal.change(sam, entry.pk, "travel", Span(entry.start_day, entry.start_day), "")
    assert "Stored 1 new" in import_file(copy, write_zip(tmp_path / "second.zip", files_of(sam)))
    import_file(copy, first)
    assert written(copy) == written(sam)

    note(other := add_athlete("other"), "sauna", 1)
    with pytest.raises(UserError, match="That export is of 'sam'"):
        import_file(other, first)


@pytest.mark.parametrize("damage", [None, "", {"end_day": "2001-01-01"}, {"name": "\0"}, {"comment": "x" * 501}])
def test_a_damaged_journal_is_refused_whole(tmp_path, damage):
    sam, copy = add_athlete("sam"), add_athlete("copy")
    note(sam, "sauna", 1)
    files = files_of(sam)
    line = json.loads(files.pop("journal.jsonl"))
    files |= {} if damage is None else {"journal.jsonl": damage and json.dumps(line | damage)}

    with pytest.raises(UserError, match=r"journal\.jsonl is missing or damaged"):
        import_file(copy, write_zip(tmp_path / "sam.zip", files))
    assert written(copy) == []


def test_only_erasing_the_athlete_takes_the_journal(stored_directly, ring, tmp_path):
    alex, copy = ring(), add_athlete("copy")
    alex.add_night(1)
    note(alex.athlete, "sauna", 1)
    before = written(alex.sync().athlete)
    import_file(copy, write_zip(tmp_path / "alex.zip", files_of(alex.athlete)))

    with attended(Task.Kind.UNDO, copy) as running:
        assert "The journal stays" in " ".join(imports.undo(copy.imports.get().pk, running))
    rebuild(alex.connection)
    clear_cache(alex.athlete)
    erasing.erase_connection(alex.connection)
    assert written(alex.athlete) == written(copy) == before

    erasing.erase_athlete(alex.athlete)
    assert [each.athlete for each in JournalEntry.objects.all()] == [copy]
