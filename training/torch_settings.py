"""torch's settings for a training, which the caller and other threads must not notice."""

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import torch

_CHANGING_THREADS = threading.Lock()


def _set_own_threads(count: int) -> None:
    """Each thread has its own count, but torch also makes it the count of threads yet to start.

    So a new thread reads that count beforehand, and puts it back.
    """
    with _CHANGING_THREADS, ThreadPoolExecutor(1) as other:
        for_new_threads = other.submit(torch.get_num_threads).result()
        torch.set_num_threads(count)
        other.submit(torch.set_num_threads, for_new_threads).result()


@contextmanager
def torch_settings(threads: int, device: torch.device) -> Iterator[None]:
    """So many threads, with gradients and in full precision, whatever the caller has set."""
    with _CHANGING_THREADS:  # a thread's first call takes the count for new threads
        before = torch.get_num_threads()
    _set_own_threads(threads)
    try:
        with torch.inference_mode(False), torch.autocast(device.type, enabled=False):
            yield
    finally:
        _set_own_threads(before)
