"""Import and export on the athlete's page."""

from collections.abc import AsyncIterator
from typing import IO

from asgiref.sync import sync_to_async
from django import forms
from django.conf import settings
from django.http import FileResponse, HttpRequest, HttpResponseBase
from django.views.decorators.http import require_POST

from wearables.access import Authorised
from wearables.basics.errors import UserError
from wearables.transfer import archive, exporting, uploads
from wearables.transfer.claiming import accepted, readers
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


@about_athlete(lambda who: who.decides)
def upload(request: HttpRequest, who: Authorised) -> HttpResponseBase:
    file = forms.FileField(
        label="File",
        help_text=f"Up to {archive.MOST_UPLOAD_BYTES // archive.MB} MB. The file is deleted when its import ends.",
        widget=forms.FileInput({"data-most-bytes": archive.MOST_UPLOAD_BYTES}),
    )
    undecided = awaiting_a_choice(who.athlete)
    # Which source a file is from shows only once it is opened.
    choices = {sharing_field(each): sharing_choice(each, required=len(readers()) == 1) for each in undecided}
    form = form_with(request, file=file, **choices)
    title = f"Import {who.athlete}'s history"
    if form.is_valid():
        sent, entered = form.cleaned_data["file"], form.cleaned_data
        answers = {each.name: entered[sharing_field(each)] for each in undecided}
        with errors_on(form, "file"):
            shared = {name: answer for name, answer in answers.items() if answer != ""}
            return tasks.follow(uploads.enqueue(who, sent.file, sent.name, shared))
    context = {"athlete": who.athlete, "is_demo": settings.DEMO, "with_terms": undecided, "accepted": accepted()}
    return form_page(request, form, title, "Import", "athletes/import.html", **context)
