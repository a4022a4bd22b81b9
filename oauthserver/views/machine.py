"""What the endpoints that programs call have in common."""

from collections.abc import Callable
from functools import wraps

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.csrf import csrf_exempt

View = Callable[[HttpRequest], HttpResponse]
LARGEST_BODY = 16 * 1024


def oauth_error(status: int, error: str, description: str) -> JsonResponse:
    return JsonResponse({"error": error, "error_description": description}, status=status)


def machine_endpoint(*methods: str) -> Callable[[View], View]:
    """Open to any origin, which is safe because none of them reads a cookie."""

    def decorate(view: View) -> View:
        @csrf_exempt
        @wraps(view)
        def answer(request: HttpRequest) -> HttpResponse:
            allowed = ", ".join((*methods, "OPTIONS"))
            if request.method == "OPTIONS":
                response = HttpResponse(status=204)
                response["Access-Control-Allow-Methods"] = allowed
                response["Access-Control-Allow-Headers"] = "authorization, content-type, mcp-protocol-version, *"
                response["Access-Control-Max-Age"] = "3600"
            elif request.method not in methods:
                response = oauth_error(405, "invalid_request", f"Use {methods[0]}.")
                response["Allow"] = allowed
            elif _is_too_large(request):
                response = oauth_error(413, "invalid_request", f"Send at most {LARGEST_BODY} bytes.")
            else:
                response = view(request)
            response["Access-Control-Allow-Origin"] = "*"
            response.setdefault("Cache-Control", "no-store")
            return response

        return answer

    return decorate


def _is_too_large(request: HttpRequest) -> bool:
    declared = request.headers.get("Content-Length", "")
    return (declared.isdecimal() and int(declared) > LARGEST_BODY) or len(request.body) > LARGEST_BODY
