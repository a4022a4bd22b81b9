"""Ties an athlete to their Garmin account. A key is always tested before it is saved."""

import re

from django.conf import settings

from wearables.basics.advice import unless_desktop
from wearables.basics.errors import UserError
from wearables.basics.text import clean
from wearables.lifecycle import connections
from wearables.models import Athlete, Connection, User
from wearables.providers.errors import ReconnectNeeded, UpstreamError
from wearables.providers.garmin import client, tokens

GARMIN = "garmin"
KEY_PAGE = "connect.garmin.com/app/settings/personalApiToken"
ONLY_ITS_HOLDER = "Garmin's terms let only its holder use a Personal API key, and forbid giving it to anyone else."


def read_key(pasted: str) -> str:
    key = clean(pasted, 3000).strip("\"' ").removeprefix("ApiKey ").strip()
    if not re.fullmatch(r"GCDC_[!-~]{4,2000}", key):
        raise UserError(f"That is not a Garmin Personal API key, which begins with GCDC_: make one at {KEY_PAGE}.")
    return key


def connect(athlete: Athlete, pasted: str, by: User | None = None) -> Connection:
    key = read_key(pasted)
    try:
        token = tokens.exchange(key)
    except ReconnectNeeded:
        in_china = unless_desktop(
            "the operator to set GARMIN_API_URL",
            f"GARMIN_API_URL, which a text editor can set in {settings.DATA_DIR / '.env'}",
        )
        raise UserError(
            f"Garmin does not accept that key, so nothing was saved: make a new one at {KEY_PAGE}. "
            f"An account in China also needs {in_china}."
        ) from None
    except UpstreamError as error:
        raise UserError(f"{error} Nothing was saved: try again later.") from None
    secrets = client.secrets_of(key, token)
    return connections.save(athlete, GARMIN, token.account_id, secrets, quota_id=tokens.quota_id(key), by=by)
