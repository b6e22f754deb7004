"""Process-wide thread settings. Programs call this; the library leaves them to its host."""

import os

from standout.errors import require

_within_photo = 1


def available_cores() -> int:
    """Return how many cores this process may use: by its affinity, and a container's CPU quota."""
    import cv2

    return cv2.getNumberOfCPUs()


def check_workers(asked: int | None) -> None:
    """Raise UsageError unless `asked` is a number of workers, or None for the default."""
    require(asked is None or asked >= 1, f"workers must be at least 1, not {asked}")


def worker_count(asked: int | None) -> int:
    """Return the number of workers `asked` for, or else one a core. Raises UsageError below 1."""
    check_workers(asked)
    return asked or available_cores()


def one_thread_each() -> None:
    """Keep OpenCV and BLAS on the calling thread, since our threads go across photos."""
    # The variables reach libraries that are not loaded yet, and threadpoolctl the others.
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")
    from threadpoolctl import threadpool_limits

    set_threads_within_photo(1)
    threadpool_limits(1)


def set_threads_within_photo(count: int) -> None:
    """Give OpenCV and the matte's networks so many threads for each call."""
    import cv2

    global _within_photo
    _within_photo = count
    cv2.setNumThreads(count)


def threads_within_photo() -> int:
    """Return the threads that the matte's networks have."""
    return _within_photo
