"""With no terminal and no mail, reading a file in the private data folder is what proves who someone is."""

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from wearables.models import User
from wearables.people import links
from wearables.storage import keyfile
from wearables.storage.files import replacing
from wearables.views.forms import form_page, message_page

FILE_NAME = "sign-in-link.txt"


def forgotten(request: HttpRequest) -> HttpResponse:
    if not settings.DESKTOP:
        return redirect("login")
    if request.method != "POST":
        intro = "A link that lets an operator in will be saved to a file that only this computer's user can open."
        return form_page(request, forms.Form(), "Cannot sign in?", "Save the link", intro=intro)
    path = settings.DATA_DIR / FILE_NAME
    with keyfile.lock(settings.DATA_DIR), replacing(path) as file:
        file.write("\n\n".join(_ways_in()).encode() + b"\n")
    return message_page(
        request,
        "The link is saved",
        "Open this file, and copy the link in it to your browser:",
        str(path),
        "On a Mac, paste that path into Finder's Go to Folder. On Windows, paste it into File Explorer's address bar.",
    )


def _ways_in() -> list[str]:
    # Anyone on this computer can ask for the file, so asking must not sign its owner out.
    resets = [
        f"To choose a new password for {user.username}, once, within a day:\n{links.reset_url(user, signs_out=False)}"
        for user in User.objects.filter(is_superuser=True, is_active=True)
    ]
    return resets or [f"To create your account, once, within an hour:\n{links.setup_url(only_if_first=True)}"]
