"""Settings. Each one that an installation may change comes from the environment."""

from pathlib import Path
from typing import Any

import environ
from django.conf import global_settings

from baobian.home import home, secret_key_file

env = environ.Env()
PACKAGE = Path(__file__).resolve().parent
HOME = home()

# Commands that need no data folder run without a key; Django refuses to sign with an empty one.
SECRET_KEY = env.str("BAOBIAN_SECRET_KEY", "") or (
    secret_key_file().read_text().strip() if secret_key_file().exists() else ""
)
DEBUG = False
# Readiness checks come by the loopback names.
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS += [name.strip() for name in env.list("BAOBIAN_ALLOWED_HOSTS", default=[])]
_https = env.bool("BAOBIAN_HTTPS", default=False)
if _https:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = ["^(healthz|metrics)$"]
    # Short, as it applies to every port of the host, and labs run other sites there.
    SECURE_HSTS_SECONDS = 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
METRICS_TOKEN = env.str("BAOBIAN_METRICS_TOKEN", "")

INSTALLED_APPS = [
    "baobian",
    "corpus",
    "annotation",
    "analysis",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "rest_framework",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    *(["baobian.metrics.time_requests"] if METRICS_TOKEN else []),
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "baobian.resubmission.ResubmissionMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "baobian.middleware.security_middleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "baobian.accounts.middleware.OwnPasswordMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "baobian.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel carries the checkout's templates inside the package.
        "DIRS": [PACKAGE / "templates", PACKAGE.parent / "templates"],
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
FORM_RENDERER = "baobian.forms.Renderer"

DATABASES: dict[str, dict[str, Any]] = {
    "default": env.db_url_config(env.str("DATABASE_URL"))
    if env.str("DATABASE_URL", "")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": str(HOME / "baobian.sqlite3")}
}
_database = DATABASES["default"]
if "sqlite" in _database["ENGINE"]:
    _database["CONN_MAX_AGE"] = None
    _database["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        # A transaction that starts by reading cannot wait for the write lock later.
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
    }
else:
    _database["CONN_HEALTH_CHECKS"] = True
    _database["OPTIONS"] = {
        # While the database is down, requests fail soon and the pool keeps trying often.
        "pool": {"min_size": 1, "max_size": 12, "timeout": 5, "reconnect_timeout": 3},
        "prepare_threshold": 5,
        # Compiling a page's query takes longer than running it.
        "options": "-c jit=off",
        **_database.get("OPTIONS", {}),
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CELERY_BROKER_URL = env.str("CELERY_BROKER_URL", "") or "filesystem://localhost"
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, object] = {"max_retries": 0}
if CELERY_BROKER_URL.startswith("filesystem://"):
    CELERY_BROKER_TRANSPORT = "baobian.jobs.broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS |= {"folder": str(HOME / "broker")}
elif CELERY_BROKER_URL.startswith("redis"):
    # A broker that hangs must not hold a request.
    CELERY_BROKER_TRANSPORT_OPTIONS |= {"socket_timeout": 3, "socket_connect_timeout": 3}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
JOB_SILENCE_SECONDS = env.float("BAOBIAN_JOB_SILENCE_SECONDS", default=20)

AUTH_USER_MODEL = "baobian.User"
AUTHENTICATION_BACKENDS = ["baobian.accounts.throttling.ThrottledBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "projects"
# Browsers share cookies between ports, and labs run other Django sites on the same host.
SESSION_COOKIE_NAME = "baobian_session"
CSRF_FAILURE_VIEW = "baobian.views.stale_form"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "baobian.accounts.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": [
        "baobian.api.json.Parser",
        "rest_framework.parsers.MultiPartParser",
        "rest_framework.parsers.FormParser",
    ],
    "DEFAULT_RENDERER_CLASSES": ["baobian.api.json.Renderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "baobian.api.json.Negotiation",
    "EXCEPTION_HANDLER": "baobian.api.errors.explain",
    "DEFAULT_METADATA_CLASS": None,
    "NUM_PROXIES": env.int("BAOBIAN_PROXIES", default=int(_https)),
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Baobian",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [],
    "PATH_CONVERTER_OVERRIDES": {"id": int},
}

LANGUAGE_CODE = "en"
LANGUAGES = [("zh-hans", "简体中文"), ("en", "English")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LOCALE_PATHS = [PACKAGE / "locale"]
TIME_ZONE = env.str("BAOBIAN_TIME_ZONE", "Asia/Shanghai")

STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True
MEDIA_ROOT = HOME / "uploads"
if (_files := env.str("BAOBIAN_FILES", "")).startswith("s3://"):
    _bucket, _, _prefix = _files.removeprefix("s3://").partition("/")
    # A file that is being read waits on disk beyond this size, and not in memory.
    _s3 = {"bucket_name": _bucket, "location": _prefix, "max_memory_size": 2**24}
    STORAGES = global_settings.STORAGES | {
        "default": {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": _s3}
    }
elif _files:
    MEDIA_ROOT = Path(_files).expanduser().resolve()
MAX_REQUEST_BYTES = 2**30
FILE_UPLOAD_HANDLERS = [
    "django.core.files.uploadhandler.MemoryFileUploadHandler",
    "baobian.middleware.UploadHandler",
]

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django": {"level": "WARNING"}, "django.request": {"level": "ERROR"}},
}
