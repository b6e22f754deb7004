"""One request, from its upload to its response."""

import time
from collections.abc import Sequence
from functools import partial

from starlette.requests import Request
from starlette.responses import Response

from standout.arrays import Method
from standout.detection import detect, working_side
from standout.images import Photo
from standout.server.answers import Facts, Picture
from standout.server.catalogue import Catalogue
from standout.server.sizes import open_upload
from standout.server.traffic import Paced, Traffic
from standout.vision.scaling import fitted


class Service:
    """Checks a request at once, and answers it in its turn."""

    def __init__(self, catalogue: Catalogue, traffic: Traffic) -> None:
        self._catalogue, self._traffic = catalogue, traffic
        self._warm: set[str] = set()

    async def answer(
        self, request: Request, name: str, settings: Sequence[str], answer: Picture | Facts
    ) -> Response:
        """Return the answer about the request's photo, by the named method."""
        traffic = self._traffic
        async with traffic.admit(request) as data:
            check = partial(self._check, data, name, settings, answer)
            photo, method, pixels = await traffic.check(check)
            first_use = name not in self._warm
            response = await traffic.work(request, pixels, partial(respond, photo, method, answer))
        self._warm.add(name)
        if first_use:  # Its time may include loading or compiling.
            response.headers["Server-Timing"] += ", first-use"
        return Paced(response, traffic)

    def _check(
        self, data: bytes, name: str, settings: Sequence[str], answer: Picture | Facts
    ) -> tuple[Photo, Method, int]:
        method = self._catalogue.choose(name, settings)
        photo, size = open_upload(data, self._traffic.limits)
        return photo, method, max(photo.pixel_count, answer.pixels(size))


def respond(photo: Photo, method: Method, answer: Picture | Facts) -> Response:
    """Return the answer, with the milliseconds of each step in its Server-Timing header."""
    start = time.perf_counter()
    # The photo keeps these pixels, so the method's time is its own.
    photo.pixels(at_least=fitted(photo.size, working_side(method)))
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
