"""The real settings, on a throwaway data folder and with cheap password hashing."""

import atexit
import os
import shutil
import tempfile

from baobian.home import home, prepare_home
from tests.kernels import share_kernels

os.environ["BAOBIAN_HOME"] = tempfile.mkdtemp(prefix="baobian-tests-")
atexit.register(shutil.rmtree, os.environ["BAOBIAN_HOME"], ignore_errors=True)
prepare_home()
share_kernels(home())

from baobian.settings import *  # noqa: E402, F403
from baobian.settings import DATABASES, HOME  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Or else each test client, and there is one for each call, would list all the static files.
WHITENOISE_AUTOREFRESH = True
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # Threads race on a file as they do in use; a database in memory locks differently.
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
else:
    DATABASES["default"]["TEST"] = {"NAME": f"test_baobian_{os.getpid()}"}
    DATABASES["default"]["OPTIONS"]["pool"]["max_size"] = 50  # The race tests' threads.
