import json

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from oauth2_provider.views import RevokeTokenView, TokenView
from oauthlib.common import Request as OAuthRequest

from oauthserver import identity, steps, tokens
from oauthserver.validator import Validator
from oauthserver.views.machine import machine_endpoint, oauth_error

_issue, _revoke = TokenView.as_view(), RevokeTokenView.as_view()


@machine_endpoint("POST")
def token(request: HttpRequest) -> HttpResponse:
    grant_type, client_id = request.POST.get("grant_type"), request.POST.get("client_id", "")
    response = _refusal(request)
    if response is None:
        # Looking a client up can fetch its document, which must not happen inside the transaction.
        Validator().validate_client_id(
            client_id, OAuthRequest("/", headers={"REMOTE_ADDR": request.META.get("REMOTE_ADDR", "")})
        )
        with transaction.atomic():
            response = _issue(request)
        tokens.tidy_up()
    if response.status_code != 200:
        known_type = grant_type if grant_type in identity.GRANT_TYPES else None
        error = json.loads(response.content).get("error")
        steps.log("token", f"refused: {error}", grant_type=known_type, client_id=client_id)
    return response


def _refusal(request: HttpRequest) -> HttpResponse | None:
    if not request.POST.get("grant_type") or request.GET:
        return oauth_error(400, "invalid_request", "Send grant_type and the other parameters as a form in the body.")
    if request.POST["grant_type"] not in identity.GRANT_TYPES:
        return oauth_error(400, "unsupported_grant_type", "Use authorization_code or refresh_token.")
    if not all(identity.is_this_resource(uri) for uri in request.POST.getlist("resource") if uri):
        return oauth_error(400, "invalid_target", f"The only resource here is {identity.resource()}.")
    return None


@machine_endpoint("POST")
def revoke(request: HttpRequest) -> HttpResponse:
    response: HttpResponse = _revoke(request)
    steps.log(
        "revocation", "done" if response.status_code == 200 else "refused", client_id=request.POST.get("client_id")
    )
    return response
