import re
import zoneinfo
from ipaddress import ip_network
from urllib.parse import urlsplit

import tzlocal
from django.conf import global_settings
from django.core.exceptions import ImproperlyConfigured

from config import database, environment
from config.environment import setting, url_setting
from wearables.basics import loopback
from wearables.basics.errors import UserError
from wearables.basics.program import IN_CHECKOUT, PROJECT_DIR
from wearables.basics.zones import canonical_zone
from wearables.storage import keyfile

DATA_DIR = environment.load()
DEMO = bool(setting(environment.DEMO_MARKER))
DESKTOP = bool(setting(environment.DESKTOP_MARKER))
DATABASES = {"default": database.configure("" if DEMO else setting("DATABASE_URL"), DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

SECRET_KEY = setting("SECRET_KEY") or keyfile.load(DATA_DIR).secret_key
# OpenSSL writes base64 with + and /, and Fernet takes only the URL-safe spelling.
CREDENTIAL_KEYS = [key.replace("+", "-").replace("/", "_") for key in environment.list_setting("CREDENTIAL_KEYS")]
if len(SECRET_KEY) < 50 or not all(map(keyfile.is_credential_key, CREDENTIAL_KEYS)):
    raise ImproperlyConfigured(
        "Set SECRET_KEY to the output of `openssl rand -hex 32`, and CREDENTIAL_KEYS to that of "
        "`openssl rand -base64 32`, or unset them."
    )

PUBLIC_URL_IS_SET = bool(environment.public_origin())
# Without the setting, `serve` replaces this with the address that it listens on.
PUBLIC_URL = environment.public_origin() or "http://localhost:8000"
_public = urlsplit(PUBLIC_URL)
_public_host = _public.netloc.removesuffix(f":{_public.port}")
ALLOWED_HOSTS = list(dict.fromkeys([_public_host, *loopback.HOSTS]))
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL_IS_SET else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _public.scheme == "https"
# On localhost it would force HTTPS on every other program there.
SECURE_HSTS_SECONDS = 365 * 86_400 if _public.scheme == "https" and _public_host != "localhost" else 0
SILENCED_SYSTEM_CHECKS = [
    # HSTS for subdomains, and preloading, would bind hosts that are not this server's.
    "security.W005",
    "security.W021",
    # Desktop clients return to http://127.0.0.1 (RFC 8252). Every other redirect keeps to the list of origins.
    "oauth2_provider.W008",
    *(["security.W004"] if PUBLIC_URL == "https://localhost" else []),
]
# Cookies ignore ports, so the demo or the bundle would otherwise sign people out of a real server on the same machine.
SESSION_COOKIE_NAME = f"wearables_{'demo_' if DEMO else 'desktop_' if DESKTOP else ''}session"


def _fallback_zone() -> str:
    if chosen := setting("TIME_ZONE"):
        try:
            return canonical_zone(chosen)
        except UserError as error:
            raise ImproperlyConfigured(f"TIME_ZONE: {error}") from None
    try:
        return canonical_zone(tzlocal.get_localzone_name() or "UTC")
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, UserError):
        return "UTC"


TIME_ZONE = _fallback_zone()
USE_TZ = True
USE_I18N = False

OURA_CLIENT_ID = setting("OURA_CLIENT_ID")
OURA_CLIENT_SECRET = setting("OURA_CLIENT_SECRET")
OURA_REDIRECT_URI = url_setting("OURA_REDIRECT_URI", "http://localhost:8765/callback")
OURA_API_URL = url_setting("OURA_API_URL", "https://api.ouraring.com").rstrip("/")
OURA_AUTHORIZE_URL = url_setting("OURA_AUTHORIZE_URL", "https://cloud.ouraring.com/oauth/authorize")
# Oura's documented token URL refuses apps made in its current portal; this one serves old and new apps.
OURA_TOKEN_URL = url_setting("OURA_TOKEN_URL", "https://moi.ouraring.com/oauth/v2/ext/oauth-token")
OURA_REVOKE_URL = url_setting("OURA_REVOKE_URL", "https://moi.ouraring.com/oauth/v2/ext/oauth-revoke")
OURA_SCOPES = environment.list_setting(
    "OURA_SCOPES", "personal daily heartrate workout tag session spo2 heart_health stress"
)

INTERVALS_API_URL = url_setting("INTERVALS_API_URL", "https://intervals.icu/api/v1").rstrip("/")
INTERVALS_USER_AGENT = setting("INTERVALS_USER_AGENT")
INTERVALS_REQUESTS_PER_SECOND = environment.number_setting("INTERVALS_REQUESTS_PER_SECOND", 8)

GARMIN_API_URL = url_setting("GARMIN_API_URL", "https://personal.connectapi.garmin.com").rstrip("/")
GARMIN_REQUESTS_PER_MINUTE = environment.number_setting("GARMIN_REQUESTS_PER_MINUTE", 60)

OAUTH_ALLOWED_REDIRECT_ORIGINS = environment.list_setting(
    "OAUTH_ALLOWED_REDIRECT_ORIGINS",
    "https://claude.ai https://claude.com https://chatgpt.com https://www.cursor.com "
    "cursor://anysphere.cursor-mcp https://vscode.dev https://insiders.vscode.dev",
)

if not all(re.fullmatch(r"[a-z][a-z0-9+.-]*://[^/*]+/?", origin) for origin in OAUTH_ALLOWED_REDIRECT_ORIGINS):
    raise ImproperlyConfigured(
        "Set OAUTH_ALLOWED_REDIRECT_ORIGINS to origins such as https://claude.ai, with no paths."
    )
OAUTH_CLIENT_DOCUMENTS = setting("OAUTH_CLIENT_DOCUMENTS", "fetch").lower()
if OAUTH_CLIENT_DOCUMENTS not in ("fetch", "known", "off"):
    raise ImproperlyConfigured("Set OAUTH_CLIENT_DOCUMENTS to fetch, known or off.")
try:
    TRUSTED_PROXIES = [
        ip_network(each, strict=False) for each in environment.list_setting("TRUSTED_PROXIES", "127.0.0.1 ::1")
    ]
except ValueError:
    raise ImproperlyConfigured("Set TRUSTED_PROXIES to addresses or networks, such as 172.16.0.0/12.") from None

GRANT_REQUESTS_PER_MINUTE = environment.number_setting("GRANT_REQUESTS_PER_MINUTE", 600)

OAUTH2_PROVIDER_APPLICATION_MODEL = "oauth2_provider.Application"
OAUTH2_PROVIDER = {
    "OAUTH2_VALIDATOR_CLASS": "oauthserver.validator.Validator",
    "OAUTH2_BACKEND_CLASS": "oauthserver.validator.Backend",
    "SCOPES": {"read": "Read health data", "offline_access": "Stay connected"},
    "ACCESS_TOKEN_GENERATOR": "oauthserver.tokens.new_access_token",
    "REFRESH_TOKEN_GENERATOR": "oauthserver.tokens.new_refresh_token",
    # Every request checks the grant, so a long life costs no control and spares clients refreshes.
    "ACCESS_TOKEN_EXPIRE_SECONDS": 8 * 3600,
    "AUTHORIZATION_CODE_EXPIRE_SECONDS": 300,
    "REFRESH_TOKEN_REUSE_PROTECTION": True,
    "CLIENT_SECRET_HASHER": "client_sha256",
    "ALLOW_LOCALHOST_LOOPBACK": True,
    "ALLOWED_REDIRECT_URI_SCHEMES": sorted(
        {"http", "https", *(urlsplit(o).scheme for o in OAUTH_ALLOWED_REDIRECT_ORIGINS)}
    ),
    "CIMD_ENABLED": True,
    "CIMD_METADATA_FETCHER": "oauthserver.clients.DocumentFetcher",
    "CIMD_REGISTRATION_PERMISSION_CLASSES": ["oauthserver.clients.DocumentPermission"],
    # Claude waits ten seconds in all.
    "CIMD_FETCH_TIMEOUT_SECONDS": 3,
    **{
        f"COMPLIANT_BCP_RFC9700_{rule}": True
        for rule in (
            "IMPLICIT_GRANT",
            "PASSWORD_GRANT",
            "PKCE_METHOD",
            "ACCESS_TOKEN_TRANSPORT",
            "AUTHZ_RESPONSE_ISS",
            "TOKEN_STORAGE",
        )
    },
}
PASSWORD_HASHERS = [*global_settings.PASSWORD_HASHERS, "oauthserver.hashers.ClientSecretHasher"]
# ChatGPT signs in through a popup, which this header would cut off from its opener.
SECURE_CROSS_ORIGIN_OPENER_POLICY = None

INSTALLED_APPS = [
    "config",
    "mcpgateway",
    "oauthserver",
    "wearables",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.messages",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "oauth2_provider",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "csp.middleware.CSPMiddleware",
    "config.serving.middleware.SentTwiceMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
    "wearables.views.old_pages.OldPagesMiddleware",
    "config.serving.middleware.OutageMiddleware",
]
ROOT_URLCONF = "config.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # The wheel carries this folder as config/templates, where APP_DIRS finds it.
        "DIRS": [PROJECT_DIR / "templates"] if IN_CHECKOUT else [],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
FILE_UPLOAD_HANDLERS = ["wearables.storage.uploads.NamelessFileHandler"]
STATIC_URL = "/static/"
SERVESTATIC_USE_FINDERS = True
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
        "object-src": ["'none'"],
    }
}

AUTH_USER_MODEL = "wearables.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
# In a cookie, a message could reach the next person to use the browser.
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "home"
CSRF_FAILURE_VIEW = "oauthserver.views.expired.csrf_failure"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = 0.25
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False
AXES_LOCKOUT_TEMPLATE = "registration/locked.html"

LOG_LEVEL = setting("LOG_LEVEL", "INFO").upper()
if LOG_LEVEL not in ("DEBUG", "INFO", "WARNING", "ERROR"):
    raise ImproperlyConfigured("Set LOG_LEVEL to DEBUG, INFO, WARNING or ERROR.")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "discreet": {
            "()": "config.logs.DiscreetFormatter",
            "fmt": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    # Below WARNING, libraries log whole requests and replies.
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        **{name: {"level": LOG_LEVEL} for name in ("config", "mcpgateway", "oauthserver", "wearables")},
        "django": {"handlers": [], "level": "ERROR"},
        "axes": {"level": "ERROR"},
        # Uvicorn's own handlers would log secret paths and exceptions' messages.
        "uvicorn": {"handlers": [], "level": "INFO", "propagate": True},
        "uvicorn.access": {"handlers": [], "level": "WARNING"},
    },
}

# Each is an open file while the request lasts.
DATA_UPLOAD_MAX_NUMBER_FILES = 500
