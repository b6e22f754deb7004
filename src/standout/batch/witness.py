"""Naming the files that were in hand when the process died.

A process that a decoder crashes, or that is killed for its memory, can say nothing itself. So a
second one, which runs this file, is told of each file's start and end, and outlives the first.
"""

import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_witness: subprocess.Popen[bytes] | None = None
_telling = threading.Lock()


@contextmanager
def witnessed() -> Iterator[None]:
    """Keep a witness while the block runs. For programs; the library starts no process."""
    global _witness
    line = [sys.executable, "-I", "-S", __file__]
    # In a session of its own, Ctrl-C and a signal to the whole group do not reach it.
    with subprocess.Popen(line, 0, stdin=subprocess.PIPE, start_new_session=True) as _witness:
        try:
            yield
        finally:
            _tell(".", "")
            with _telling:
                _witness = None


@contextmanager
def working_on(file: object) -> Iterator[None]:
    """Have the file named if the process dies within the block."""
    if not (_witness and file):
        yield
        return
    _tell("+", file)
    try:
        yield
    finally:
        _tell("-", file)


def _tell(sign: str, file: object) -> None:
    with _telling, suppress(OSError):
        if _witness and _witness.stdin:
            _witness.stdin.write(f"{sign}{str(file)!r}\n".encode())


def _watch() -> None:
    in_hand: list[bytes] = []
    for line in sys.stdin.buffer:
        if line.startswith(b"."):
            return
        (in_hand.append if line.startswith(b"+") else in_hand.remove)(line[1:-1])
    if in_hand:
        hint = b"; --workers 1 narrows it down" if len(in_hand) > 1 else b""
        names = b", ".join(in_hand)
        sys.stderr.buffer.write(b"standout: crashed or was killed while on %s%s\n" % (names, hint))


if __name__ == "__main__":
    _watch()
