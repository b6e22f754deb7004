"""`detect_frames`."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from functools import cached_property, partial
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from standout.arrays import Array, Bytes, Floats, Method, RGBImage, SaliencyMap
from standout.closer import FRAME, look_closer, second_look_of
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
from standout.video.motion import Link, flow_image, links, moving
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
    seen = stage(partial(_look, method), map(read, frames), workers, lambda one: one.pixel_count)
    pairs = pairwise(chain(seen, [None]))
    steps = stage(_step, pairs, workers, lambda pair: pair[0].photo.pixel_count if pair[0] else 0)
    steadied = _steadied(sums_along_flow(_observe(steps, choose)))
    if second_look_of(method):
        return stage(
            partial(_result, method), steadied, workers, lambda one: one[0].photo.pixel_count
        )
    return (_result(method, one) for one in steadied)


def _look(method: Method, photo: Photo) -> _Frame:
    side = working_side(method)
    image = working_image(photo, side)
    saliency, heads = run_method(method, image)
    if side < WORKING_SIZE:  # Flow needs detail that the method does without.
        image = working_image(photo, WORKING_SIZE)
    saliency = resize(saliency, fitted(size_of(image), _LARGEST_MAP))
    return _Frame(photo, saliency, heads, flow_image(image))


def _step(pair: tuple[_Frame | None, _Frame | None]) -> _Step:
    frame, following = pair
    assert frame is not None
    if following is None or following.photo.size != frame.photo.size:
        return _Step(frame)
    return _Step(frame, *links(frame.small, following.small, size_of(frame.saliency)) or ())


def _observe(steps: Iterable[_Step], choose: Choose | None) -> Iterator[Observation[_Seen]]:
    back, tracker = None, None
    for (photo, saliency, heads, small), ahead, back_from_next in steps:
        size = size_of(saliency)
        if choose:
            tracker, choose = Tracker(choose(Result(photo, saliency, heads)).subject, size), None
        elif not back:
            tracker = None
        if tracker:
            saliency = tracker(photo, saliency, back)
        seen = _Seen(photo, heads, small, back, ahead, chosen=tracker is not None)
        large = photo.pixel_count > LARGE
        yield Observation(seen, saliency, moving(back, ahead, size), back, ahead, large)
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
