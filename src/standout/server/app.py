"""The routes, and the status of each error."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse, JSONResponse, Response
from fastapi.staticfiles import StaticFiles

from standout import __version__
from standout.arrays import Method
from standout.errors import ImageError, NothingSalient, UsageError, require
from standout.jobs import CropJob, CutoutJob, Encoding, Job, MapJob, MaskJob, describe
from standout.methods import DEFAULT, get_method
from standout.server import schema
from standout.server.answers import Facts, Picture
from standout.server.catalogue import Catalogue
from standout.server.limits import MAX_WINDOWS, Limits, Refusal
from standout.server.queries import Query
from standout.server.service import Service
from standout.server.traffic import Traffic, linger
from standout.threads import worker_count

JOBS: dict[str, type[Job]] = {"map": MapJob, "mask": MaskJob, "cutout": CutoutJob, "crop": CropJob}
PAGE = Path(__file__).with_name("page")
_POLICY = "default-src 'self'; img-src 'self' blob:; base-uri 'none'; form-action 'none'"
# An OSError comes from an encoder; the server has no files of its own to fail on.
_STATUSES = {UsageError: 400, ImageError: 415, NothingSalient: 422, OSError: 422, MemoryError: 503}


def create_app(
    limits: Limits | None = None,
    *,
    name: str = DEFAULT,
    method: Method | None = None,
    workers: int | None = None,
    origins: Sequence[str] = (),
) -> FastAPI:
    """Return the ASGI application.

    `name` is the method of a request that names none, and `method` is that method as configured
    here, if not by its defaults. `origins` are the sites whose pages may read the answers.
    """
    limits = limits or Limits()
    app = FastAPI(
        title="Standout",
        summary="Find what stands out in a picture, and act on it.",
        version=__version__,
        docs_url=None,  # These two pages load their scripts from another site.
        redoc_url=None,
    )
    catalogue = Catalogue(name, method or get_method(name), limits.max_change)
    app.state.traffic = traffic = Traffic(limits, worker_count(workers))
    _add_photo_routes(app, catalogue, traffic)

    @app.get("/v1/methods", operation_id="methods")
    def methods() -> list[dict[str, Any]]:
        """The methods, each with the parameters that a request may set."""
        return catalogue.describe()

    @app.get("/health", operation_id="health")
    async def health() -> dict[str, Any]:
        """Answers however busy the workers are, with the requests in progress and the limits."""
        return {"status": "ok", "requests": traffic.requests.used, "limits": vars(limits)}

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(PAGE / "index.html", headers={"Content-Security-Policy": _POLICY})

    app.mount("/page", StaticFiles(directory=PAGE))
    for kind in (Refusal, *_STATUSES):
        app.add_exception_handler(kind, _explain)
    if origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=origins,
            allow_methods=["GET", "POST"],
            expose_headers=["Server-Timing", "Retry-After"],
        )
    return app


def _add_photo_routes(app: FastAPI, catalogue: Catalogue, traffic: Traffic) -> None:
    service = Service(catalogue, traffic)

    def add(
        path: str,
        summary: str | None,
        kinds: Sequence[type],
        answer: Callable[..., Picture | Facts],
        success: dict[str, Any],
    ) -> None:
        """Add a route whose query spells the `kinds`, from which its `answer` is made."""
        query = Query(catalogue.default_name, *kinds)

        @app.post(
            f"/v1/{path}",
            summary=summary,
            operation_id=path.replace("/", "_"),
            openapi_extra={"parameters": query.parameters(), "requestBody": schema.UPLOAD},
            response_class=JSONResponse if "model" in success else Response,
            responses={200: success, **schema.ERRORS},
        )
        async def route(request: Request) -> Response:
            name, settings, options = query.read(request.query_params)
            return await service.answer(request, name, settings, answer(*options))

    picture = partial(Picture, limits=traffic.limits)
    for path, kind in JOBS.items():
        add(path, kind.__doc__, [kind, Encoding], picture, schema.PICTURE)
    add("crop/boxes", schema.Crops.__doc__, [CropJob], _boxes, {"model": schema.Crops})
    add("objects", schema.Objects.__doc__, [], lambda: Facts(describe), {"model": schema.Objects})


def _boxes(job: CropJob) -> Facts:
    require(len(job.tags()) <= MAX_WINDOWS, f"the limit is {MAX_WINDOWS} sizes and aspects")
    return Facts(job.boxes)


async def _explain(request: Request, error: Exception) -> Response:
    """Answer an error with one sentence, as JSON, so that whatever it quotes stays text."""
    if isinstance(error, Refusal):
        status, detail = error.status, str(error)
    else:
        status = next(status for kind, status in _STATUSES.items() if isinstance(error, kind))
        detail = "not enough memory" if isinstance(error, MemoryError) else str(error)
    await linger(request)
    headers = {"X-Content-Type-Options": "nosniff"}
    headers |= {503: {"Retry-After": "1"}, 408: {"Connection": "close"}}.get(status, {})
    return JSONResponse({"detail": detail}, status, headers)
