import zoneinfo
from urllib.parse import urlsplit

import tzlocal
from django.core.exceptions import ImproperlyConfigured

from config import database, environment, keyfile
from config.environment import setting, url_setting
from wearables.errors import UserError
from wearables.program import IN_CHECKOUT, PROJECT_DIR
from wearables.zones import canonical_zone

DATA_DIR = environment.load()
DEMO = bool(setting(environment.DEMO_MARKER))
DATABASES = {"default": database.configure("" if DEMO else setting("DATABASE_URL"), DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

_keys = keyfile.load(DATA_DIR)
SECRET_KEY = _keys.secret_key
CREDENTIAL_KEYS = _keys.credential_keys

PUBLIC_URL_IS_SET = bool(environment.public_origin())
# Without the setting, `serve` replaces this with the address that it listens on.
PUBLIC_URL = environment.public_origin() or "http://127.0.0.1:8000"
_public = urlsplit(PUBLIC_URL)
_public_host = _public.netloc.removesuffix(f":{_public.port}")
ALLOWED_HOSTS = list(dict.fromkeys([_public_host, "localhost", "127.0.0.1", "[::1]"]))
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL_IS_SET else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _public.scheme == "https"
# Cookies ignore ports, so the demo would otherwise sign people out of a real server on the same machine.
SESSION_COOKIE_NAME = "wearables_demo_session" if DEMO else "wearables_session"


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

OAUTH_ALLOWED_REDIRECT_ORIGINS = environment.list_setting(
    "OAUTH_ALLOWED_REDIRECT_ORIGINS",
    "https://claude.ai https://claude.com https://chatgpt.com https://www.cursor.com "
    "cursor://anysphere.cursor-mcp https://vscode.dev https://insiders.vscode.dev",
)

INSTALLED_APPS = [
    "config",
    "mcpgateway",
    "oauthserver",
    "wearables",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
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
            ]
        },
    }
]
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
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "home"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = 0.25
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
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
    },
}
