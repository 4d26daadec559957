"""Inner loops, compiled by numba. Import this only from modules that load when a method runs."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast, overload

import numba

from baobian.home import home

Function = TypeVar("Function", bound=Callable[..., Any])


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(**options: Any) -> Callable[[Function], Function]: ...
def kernel(function: Any = None, /, **options: Any) -> Any:
    """`@kernel`, or `@kernel(fastmath=True)` with any of `numba.njit`'s options.

    Machine code is cached in the data folder. Without one, numba caches it beside the source or in
    the user's cache. A kernel releases the GIL, and does not check for division by zero.
    """
    if function is None:
        return partial(kernel, **options)
    if (folder := home() / "cache").is_dir():
        cast(Any, numba.config).CACHE_DIR = str(folder / "numba")
    compile_with = partial(numba.njit, nogil=True, error_model="numpy", **options)
    try:
        return compile_with(cache=True)(function)
    except RuntimeError:
        # No cache folder is writable, so each process compiles its own copy.
        return compile_with()(function)
