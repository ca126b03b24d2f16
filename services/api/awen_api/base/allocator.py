"""Having glibc reuse freed memory, and hand it back. Other C libraries are left as they are."""

import ctypes
import platform

_M_ARENA_MAX = -8

_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def use_one_heap() -> None:
    """By default threads get heaps of their own, and what one has freed no other can use."""
    if _glibc:
        _glibc.mallopt(_M_ARENA_MAX, 1)


def release_free_memory() -> None:
    if _glibc:
        _glibc.malloc_trim(0)
