"""RFC 7591. The toolkit's own view refuses most real clients, and lets them edit their redirects afterwards."""

import json
import math

from django.http import HttpRequest, JsonResponse
from oauth2_provider.generators import generate_client_secret
from oauth2_provider.models import Application

from oauthserver import clients, identity, redirects, steps, tokens
from oauthserver.views.machine import machine_endpoint, oauth_error
from wearables.basics.advice import unless_desktop


@machine_endpoint("POST")
def register(request: HttpRequest) -> JsonResponse:
    try:
        metadata = json.loads(request.body)
    except (ValueError, RecursionError):
        metadata = None
    if not isinstance(metadata, dict):
        steps.log("registration", "refused: not a JSON object")
        return oauth_error(400, "invalid_client_metadata", "Send the client's metadata as a JSON object.")
    name, uris = clients.name_of(metadata), redirects.acceptable(metadata.get("redirect_uris"))
    if not uris:
        steps.log("registration", "refused: no allowed redirect", client=name, asked=metadata.get("redirect_uris"))
        otherwise = unless_desktop(", or ask the operator to add its origin to OAUTH_ALLOWED_REDIRECT_ORIGINS")
        advice = f"List a redirect URI on loopback{otherwise}."
        return oauth_error(400, "invalid_redirect_uri", advice)
    if wait_s := clients.admit_new(request.META.get("REMOTE_ADDR", "")):
        steps.log("registration", "refused: too many", client=name)
        response = oauth_error(429, "temporarily_unavailable", "Too many registrations: try again shortly.")
        response["Retry-After"] = str(math.ceil(wait_s))
        return response

    tokens.tidy_up()
    asked_method = metadata.get("token_endpoint_auth_method") or "client_secret_basic"
    method = asked_method if asked_method in identity.AUTH_METHODS else "none"
    secret = generate_client_secret()
    application = Application.objects.create(
        name=name,
        redirect_uris=" ".join(uris),
        client_secret=secret,
        client_type=Application.CLIENT_PUBLIC if method == "none" else Application.CLIENT_CONFIDENTIAL,
        authorization_grant_type=Application.GRANT_AUTHORIZATION_CODE,
        registration_source=Application.RegistrationSource.DCR,
    )
    steps.log("registration", "done", client=name, client_id=application.client_id, auth=method)
    reply = {
        "client_id": application.client_id,
        "client_id_issued_at": int(application.created.timestamp()),
        "client_name": name,
        "redirect_uris": uris,
        "grant_types": identity.GRANT_TYPES,
        "response_types": ["code"],
        "token_endpoint_auth_method": method,
        "scope": " ".join(identity.SCOPES),
    }
    confidential = {} if method == "none" else {"client_secret": secret, "client_secret_expires_at": 0}
    return JsonResponse(reply | confidential, status=201)
