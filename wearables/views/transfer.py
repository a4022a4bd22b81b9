"""Import and export on the athlete's page."""

from collections.abc import AsyncIterator
from typing import IO, Any

from asgiref.sync import sync_to_async
from django import forms
from django.conf import settings
from django.http import FileResponse, HttpRequest, HttpResponseBase
from django.views.decorators.http import require_POST

from wearables.access import Authorised
from wearables.basics.errors import UserError
from wearables.transfer import archive, exporting, uploads
from wearables.transfer.claiming import accepted
from wearables.transfer.importing import awaiting_a_choice
from wearables.views import tasks
from wearables.views.forms import errors_on, form_page, form_with, message_page, sharing_choice, sharing_field
from wearables.views.guards import about_athlete

CHUNK_BYTES = 256 * 1024


@about_athlete(lambda who: who.may_erase)
@require_POST
def export(request: HttpRequest, who: Authorised) -> HttpResponseBase:
    try:
        file = exporting.export(who)
    except UserError as error:
        return message_page(request, "Nothing was exported", str(error), status=409)
    # Its headers give the length, so a browser can tell a download that was cut short.
    response = FileResponse(file, as_attachment=True, filename=exporting.file_name(who))
    response.streaming_content = _in_chunks(file)
    return response


async def _in_chunks(file: IO[bytes]) -> AsyncIterator[bytes]:
    """Under ASGI, Django would gather a plain file in memory before sending any of it."""
    while chunk := await sync_to_async(file.read)(CHUNK_BYTES):
        yield chunk


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    def __init__(self) -> None:
        most_files, most_gb = settings.DATA_UPLOAD_MAX_NUMBER_FILES, archive.MOST_UPLOAD_BYTES // archive.GB
        help_text = (
            f"Choose or drop up to {most_files} files and {most_gb} GB. For more files, zip their folder. "
            "They are deleted when their import ends."
        )
        limits = {"data-most-bytes": archive.MOST_UPLOAD_BYTES, "data-most-files": most_files}
        # An empty file is skipped like any other bad one, and does not stop the rest.
        super().__init__(label="Files", help_text=help_text, widget=FilesInput(limits), allow_empty_file=True)

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        clean_one = super().clean
        return [clean_one(each) for each in data or [None]]


@about_athlete(lambda who: who.decides)
def upload(request: HttpRequest, who: Authorised) -> HttpResponseBase:
    undecided = awaiting_a_choice(who.athlete)
    # Which source a file is from shows only once it is opened.
    choices = {sharing_field(each): sharing_choice(each, required=False) for each in undecided}
    for each in undecided:
        choices[
            sharing_field(each)
        ].help_text = f"Needed only for {each.label}'s files. A No also covers its values in others'."
    form = form_with(request, file=FilesField(), **choices)
    title = f"Import {who.athlete}'s history"
    if form.is_valid():
        sent, entered = form.cleaned_data["file"], form.cleaned_data
        answers = {each.name: entered[sharing_field(each)] for each in undecided}
        with errors_on(form, "file"):
            shared = {name: answer for name, answer in answers.items() if answer != ""}
            return tasks.follow(uploads.enqueue(who, [(each.name, each.file) for each in sent], shared))
    context = {"athlete": who.athlete, "is_demo": settings.DEMO, "with_terms": undecided, "accepted": accepted()}
    return form_page(request, form, title, "Import", "athletes/import.html", **context)
