import csv
import io
import zipfile

from django.db.models import Q

from wearables.access import CATEGORIES, authorise
from wearables.models import Task
from wearables.simulator.oura import export
from wearables.tasks.running import attended, unwatched
from wearables.transfer.archive import members_at
from wearables.transfer.importing import import_files


def import_file(athlete, path, shared=True, show=unwatched):
    """What `importdata` does, in this process, for the tests that import too many files to start one for each."""
    (who,) = authorise(None, Q(pk=athlete.pk), CATEGORIES, for_assistant=False).athletes
    answers = {} if shared is None else {"oura": shared}
    with attended(Task.Kind.IMPORT, athlete, show, file_name=path.name) as running, members_at(path) as members:
        return "\n".join(import_files(who, members, shared=answers, running=running))


def csv_text(table, separator=";", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **{"lineterminator": "\n"} | options).writerows(table)
    return text.getvalue()


def write_csv(folder, collection, records, id_prefix="file-"):
    path = folder / export.file_name(collection)
    path.write_text(csv_text(export.table(collection, records, id_prefix)))
    return path


def write_zip(path, files, **options):
    with zipfile.ZipFile(path, "w", **{"compression": zipfile.ZIP_DEFLATED} | options) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def read_zip(source):
    with zipfile.ZipFile(source) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
