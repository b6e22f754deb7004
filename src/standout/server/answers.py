"""From a photo to the response about it. This is what the workers run."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from starlette.responses import JSONResponse, Response

from standout.arrays import Method, Size
from standout.detection import WORKING_SIZE, Result, detect
from standout.errors import require
from standout.images import Photo, encode, format_of
from standout.jobs import Encoding, Job
from standout.server.limits import Limits
from standout.server.sizes import output_pixels
from standout.vision.scaling import fitted


@dataclass(frozen=True)
class Picture:
    """Answers with a job's picture."""

    job: Job
    encoding: Encoding
    limits: Limits

    def __post_init__(self) -> None:
        require(
            len(self.job.tags()) == 1,
            "an answer is one picture, so give one size or aspect; /v1/crop/boxes takes several",
        )

    def pixels(self, photo: Size) -> int:
        """Return the most pixels that the answer can have, or refuse it."""
        return output_pixels(self.job, photo, self.limits)

    def __call__(self, result: Result) -> Response:
        self.pixels(result.size)  # Decoding may have turned the photo.
        (image,) = self.job.render(result)
        extension = self.encoding.format or self.job.extension(f"photo.{result.photo.format}")
        data = encode(image, extension, self.encoding.quality)
        return Response(data, media_type=media_type(extension))


@dataclass(frozen=True)
class Facts:
    """Answers with JSON."""

    describe: Callable[[Result], dict[str, Any]]

    def pixels(self, photo: Size) -> int:
        """Return 0: there is no picture."""
        return 0

    def __call__(self, result: Result) -> Response:
        return JSONResponse(self.describe(result))


def media_type(extension: str) -> str:
    """Return the media type of a format that can be written."""
    return f"image/{format_of(extension).lower()}"


def respond(photo: Photo, method: Method, answer: Picture | Facts) -> Response:
    """Return the answer, with the milliseconds of each step in its Server-Timing header."""
    start = time.perf_counter()
    # The photo keeps these pixels, so the method's time is its own.
    photo.pixels(at_least=fitted(photo.size, getattr(method, "working_size", WORKING_SIZE)))
    decoded = time.perf_counter()
    result = detect(photo, method)
    detected = time.perf_counter()
    response = answer(result)
    steps = {
        "decode": decoded - start,
        "detect": detected - decoded,
        "render": time.perf_counter() - detected,
    }
    timings = (f"{step};dur={1000 * seconds:.1f}" for step, seconds in steps.items())
    response.headers["Server-Timing"] = ", ".join(timings)
    return response
