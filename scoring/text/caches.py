"""Caches that hold students' text, which must be emptied once an answer may have been erased."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., object])

_clearers: list[Callable[[], None]] = []


def text_cache(maxsize: int) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        cached = lru_cache(maxsize)(function)
        _clearers.append(cached.cache_clear)
        return cast(Function, cached)

    return decorate


def forget_texts() -> None:
    for clear in _clearers:
        clear()
