"""The refiner's two graphs. Each takes planes of bytes, channels last, and returns alpha."""

from pathlib import Path
from typing import Literal

from standout.arrays import Bytes
from standout.threads import threads_within_photo

FOLDER = Path(__file__).parent


def run(model: Literal["tracer", "sharpener"], planes: Bytes) -> Bytes:
    """Return (count, height, width) for (count, height, width, planes)."""
    from standout.network.sessions import session_for  # Only a matte needs ONNX Runtime.

    session = session_for(str(FOLDER / f"{model}.onnx"), "cpu", threads_within_photo())
    return session.run(None, {"planes": planes})[0][:, 0]
