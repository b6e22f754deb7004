"""Taking requests in, queueing their work and sending their answers, all in bounded memory.

Everything here runs on the event loop, so the counts need no locks.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, field

import anyio
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from standout.server.limits import MEGA, Limits, Refusal

_CHUNK = 1 << 18
_LINGER_SECONDS = 2


@dataclass
class Budget:
    """An amount that requests share. One that is over it by itself may have it alone."""

    what: str
    total: float
    used: int = 0
    _line: asyncio.Lock = field(default_factory=asyncio.Lock)
    _freed: asyncio.Event = field(default_factory=asyncio.Event)

    @contextmanager
    def hold(self, amount: int) -> Iterator[None]:
        """Hold a share, or else refuse at once."""
        if not self._has_room(amount):
            raise Refusal(503, f"the server is busy: too many {self.what}; try again shortly")
        self.used += amount
        try:
            yield
        finally:
            self.used -= amount
            self._freed.set()

    @asynccontextmanager
    async def wait_for(self, amount: int) -> AsyncIterator[None]:
        """Hold a share once there is room, in order of arrival."""
        async with self._line:
            while not self._has_room(amount):
                self._freed.clear()
                await self._freed.wait()
        with self.hold(amount):
            yield

    def _has_room(self, amount: int) -> bool:
        return not self.used or self.used + amount <= self.total


class Traffic:
    """The budgets and the threads of one server."""

    def __init__(self, limits: Limits, workers: int) -> None:
        self.limits = limits
        self.requests = Budget("requests", limits.max_requests)
        self.uploads = Budget("uploads", limits.mb_in_flight * MEGA)
        self.pixels = Budget("pixels", limits.megapixels_in_flight * MEGA)
        self.answers = Budget("answers that are not collected", limits.mb_in_flight * MEGA)
        self._workers = ThreadPoolExecutor(workers)
        self._checkers = ThreadPoolExecutor(2)

    @asynccontextmanager
    async def admit(self, request: Request) -> AsyncIterator[bytes]:
        """Give the request's body, which counts against the budgets until the block ends."""
        self._check_length(int(request.headers.get("content-length", 0)))
        with self.requests.hold(1), ExitStack() as share:
            yield await self._receive(request, share)

    async def check[T](self, function: Callable[[], T]) -> T:
        """Run something brief, off the event loop and ahead of the queue."""
        return await asyncio.wrap_future(self._checkers.submit(function))

    async def work[T](self, request: Request, pixels: int, function: Callable[[], T]) -> T:
        """Run something in its turn, unless the wait is too long or the client leaves first."""
        with anyio.move_on_after(self.limits.wait_seconds) as waiting:
            leaving = asyncio.ensure_future(request.receive())  # All that is left to receive.
            leaving.add_done_callback(lambda _: waiting.cancel())
            try:
                async with self.pixels.wait_for(pixels):
                    return await self._run(function)
            finally:
                leaving.cancel()
        raise Refusal(503, "the server is busy: no worker came free in time; try again shortly")

    async def _run[T](self, function: Callable[[], T]) -> T:
        """A thread cannot be stopped, so work that has begun keeps its shares to the end."""
        job = self._workers.submit(function)
        try:
            return await asyncio.wrap_future(job)
        except asyncio.CancelledError:
            if job.cancel():
                raise
            with anyio.CancelScope(shield=True):
                await asyncio.wrap_future(job)
            return job.result()

    async def _receive(self, request: Request, share: ExitStack) -> bytes:
        """Count bytes as they come, so that a slow client holds only what it has sent."""
        body = bytearray()
        with anyio.move_on_after(self.limits.transfer_seconds), suppress(ClientDisconnect):
            async for chunk in request.stream():
                self._check_length(len(body) + len(chunk))
                share.close()
                share.enter_context(self.uploads.hold(len(body) + len(chunk)))
                body += chunk
            return bytes(body)
        raise Refusal(408, f"the upload took over {self.limits.transfer_seconds:g} seconds")

    def _check_length(self, length: int) -> None:
        if length > self.limits.max_upload_mb * MEGA:
            raise Refusal(413, f"the file is over the limit of {self.limits.max_upload_mb:g} MB")


@dataclass
class Paced(Response):
    """Sends a response as fast as the client takes it, and gives up on one that is too slow."""

    response: Response
    traffic: Traffic
    background = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        body, headers = self.response.body, self.response.raw_headers
        with (
            self.traffic.answers.hold(len(body)),
            anyio.move_on_after(self.traffic.limits.transfer_seconds),
        ):
            await send({"type": "http.response.start", "status": 200, "headers": headers})
            for start in range(0, len(body), _CHUNK):
                part, more = body[start : start + _CHUNK], start + _CHUNK < len(body)
                await send({"type": "http.response.body", "body": part, "more_body": more})


async def linger(request: Request) -> None:
    """Discard the rest of a refused upload if the connection is to close after the answer.

    Closing with bytes unread resets the connection, and the client would never see the reason.
    """
    if request.headers.get("connection", "").lower() == "close":
        with anyio.move_on_after(_LINGER_SECONDS), suppress(ClientDisconnect, RuntimeError):
            async for _ in request.stream():  # RuntimeError: it was read to the end already.
                pass
