"""`detect_frames`."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from functools import cached_property, partial
from itertools import batched, chain, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from standout.arrays import Array, Bytes, Floats, Method, RGBImage, SaliencyMap
from standout.batch.witness import working_on
from standout.closer import FRAME, is_small, look_closer, second_look_of
from standout.detection import (
    WORKING_SIZE,
    is_coarse,
    is_hurried,
    run_method,
    working_image,
    working_side,
)
from standout.errors import require
from standout.images import Photo, Source, read
from standout.methods import FAST, as_method
from standout.result import Result
from standout.subject.matte.limits import within_map
from standout.video.continuity import Doorman, Keeper
from standout.video.motion import Link, boxes_along, flow_image, links, moving
from standout.video.opening import open_clip
from standout.video.pipeline import LARGE, stage
from standout.video.steady import Observation, Travel, means_of, sums_along_flow, weigh_by_motion
from standout.video.tracking import Tracker
from standout.vision.scaling import fitted, resize, size_of

type Choose = Callable[[Result], Result]

_LARGEST_MAP = 1024


class FrameResult(Result):
    """What stands out in one frame, given the frames around it."""

    def __init__(
        self,
        photo: Photo,
        saliency: SaliencyMap,
        heads: Floats,
        *,
        starts_shot: bool,
        **kind: bool,
    ) -> None:
        super().__init__(photo, saliency, heads, **kind)
        self.starts_shot = starts_shot
        """Whether this is the first frame, or the first after a cut."""

    @cached_property
    def matte(self) -> Bytes:
        """A frame is smeared and compressed, so its matte adds nothing to a good network's map."""
        matte = super().matte
        if self._hurried or self._chosen or not self.coarse or self.photo.alpha is not None:
            return matte
        return within_map(matte, self.subject.belief)


class _Frame(NamedTuple):
    photo: Photo
    saliency: SaliencyMap
    heads: Floats
    small: RGBImage
    borrowed: bool = False
    """Whether the map and the heads are those of the frame before."""


class _Step(NamedTuple):
    """A frame's link to the next one, and that one's link back."""

    frame: _Frame
    ahead: Link | None = None
    back_from_next: Link | None = None


class _Seen(NamedTuple):
    """What is still needed of a frame once its map has been steadied."""

    photo: Photo
    heads: Floats
    small: RGBImage
    back: Link | None
    ahead: Link | None
    chosen: bool


def detect_frames(
    frames: Iterable[Source] | str | os.PathLike[str],
    method: str | Method = FAST,
    *,
    choose: Choose | None = None,
    workers: int | None = None,
) -> Generator[FrameResult]:
    """Yield each frame's result, steadied in time: lazily, in order and in flat memory.

    Args:
        frames: Any iterable of what `detect` takes, or the path of a video file or of a folder of
            frames. It is read some dozens of frames ahead.
        method: As for `detect`.
        choose: Turns the first frame's result into one of the things to follow until the first cut,
            as in `lambda first: first.select(point=(0.3, 0.6))`.
        workers: Frames worked on at once; one a core by default, up to 8, or 3 at 4K.

    Raises:
        ImageError: A frame cannot be read.
        MissingExtra: `frames` is a video file, and the video extra is not installed.
        NothingSalient: The choice finds nothing.
        UsageError: An argument is wrong, or `frames` is one picture.
    """
    method = as_method(method)
    if isinstance(frames, str | os.PathLike):
        frames = open_clip(Path(frames)).photos()
    require(
        not isinstance(frames, bytes)
        and not (isinstance(frames, np.ndarray) and frames.ndim == 3 and frames.shape[2] <= 4),
        "frames must be a sequence of pictures; for one picture, use detect",
    )
    count = 2 if second_look_of(method) and not choose else 1
    groups = batched(map(read, frames), count, strict=False)
    seen = stage(partial(_glance, method), groups, workers, lambda few: count * few[0].pixel_count)
    pairs = pairwise(chain(chain.from_iterable(seen), [None]))
    steps = stage(_step, pairs, workers, lambda pair: pair[0].photo.pixel_count if pair[0] else 0)
    steadied = _steadied(sums_along_flow(_observe(steps, method, choose)))
    if second_look_of(method):
        return stage(
            partial(_result, method), steadied, workers, lambda one: one[0].photo.pixel_count
        )
    return (_result(method, one) for one in steadied)


def _glance(method: Method, photos: tuple[Photo, ...]) -> list[_Frame]:
    """Look at a frame or two. A small subject is redrawn anyway, so one look finds it for both."""
    first = _look(method, photos[0])
    lends = len(photos) > 1 and photos[1].size == photos[0].size and is_small(first.saliency, FRAME)
    return [first, *(_look(method, photo, first if lends else None) for photo in photos[1:])]


def _look(method: Method, photo: Photo, lender: _Frame | None = None) -> _Frame:
    side = working_side(method)
    with working_on(photo.path):  # A frame of a folder is decoded here.
        image = working_image(photo, side)
        saliency, heads = (lender.saliency, lender.heads) if lender else run_method(method, image)
        if side < WORKING_SIZE:  # Flow needs detail that the method does without.
            image = working_image(photo, WORKING_SIZE)
    saliency = resize(saliency, fitted(size_of(image), _LARGEST_MAP))
    return _Frame(photo, saliency, heads, flow_image(image), borrowed=lender is not None)


def _step(pair: tuple[_Frame | None, _Frame | None]) -> _Step:
    frame, following = pair
    assert frame is not None
    if following is None or following.photo.size != frame.photo.size:
        return _Step(frame)
    return _Step(frame, *links(frame.small, following.small, size_of(frame.saliency)) or ())


def _observe(
    steps: Iterable[_Step], method: Method, choose: Choose | None
) -> Iterator[Observation[_Seen]]:
    back, tracker = None, None
    for frame, ahead, back_from_next in steps:
        if frame.borrowed and not (back and ahead):
            frame = _look(method, frame.photo)
        photo, saliency, heads, small, borrowed = frame
        size = size_of(saliency)
        if borrowed and back:
            heads = boxes_along(heads, back)
        if choose:
            tracker, choose = Tracker(choose(Result(photo, saliency, heads)).subject, size), None
        elif not back:
            tracker = None
        if tracker:
            saliency = tracker(photo, saliency, back)
        seen = _Seen(photo, heads, small, back, ahead, chosen=tracker is not None)
        large = photo.pixel_count > LARGE
        yield Observation(
            seen, None if borrowed else saliency, moving(back, ahead, size), back, ahead, large
        )
        back = back_from_next


def _steadied(frames: Iterable[tuple[_Seen, Array]]) -> Iterator[tuple[_Seen, SaliencyMap]]:
    for seen, sums in frames:
        if not seen.back:
            travelling, doorman, keeper = Travel(), Doorman(), Keeper()
        means = means_of(sums)
        if seen.chosen:
            yield seen, means.saliency
        else:
            travel = travelling(seen.ahead)
            saliency = doorman(weigh_by_motion(means, travel), seen.back)
            yield seen, keeper(saliency, means, seen.small, travel)


def _result(method: Method, steadied: tuple[_Seen, SaliencyMap]) -> FrameResult:
    (photo, heads, _, back, _, chosen), saliency = steadied
    if (look := second_look_of(method)) and not chosen:
        saliency = look_closer(look, photo, saliency, FRAME)
    return FrameResult(
        photo,
        saliency,
        heads,
        starts_shot=not back,
        chosen=chosen,
        hurried=is_hurried(method),
        coarse=is_coarse(method),
    )
