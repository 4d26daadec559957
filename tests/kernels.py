"""One cache of numba's compiled kernels for all the test processes, kept between runs."""

from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


@cache
def _shared_folder():
    # numba notices a change in a kernel's own file, but not in the files that it calls.
    sources = sorted((ROOT / "analysis/methods").rglob("*.py"))
    version = sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]
    (folder := ROOT / ".pytest_cache/kernels" / version).mkdir(parents=True, exist_ok=True)
    return folder


def share_kernels(home):
    with suppress(FileExistsError):
        (home / "cache/numba").symlink_to(_shared_folder())
