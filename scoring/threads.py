"""Shares work out between threads."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def in_parallel(work: Callable[[Item], Outcome], items: Sequence[Item], threads: int | None) -> list[Outcome]:
    """onnxruntime releases the interpreter while it runs, so threads use every core."""
    workers = min(threads or min(os.cpu_count() or 1, 8), len(items))
    if workers <= 1:
        return [work(item) for item in items]
    with ThreadPoolExecutor(workers) as pool:
        return list(pool.map(work, items))
