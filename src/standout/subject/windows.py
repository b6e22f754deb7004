"""Scoring every place of a window along one side of a picture."""

import numpy as np

from standout.arrays import Floats
from standout.subject.heads import Heads
from standout.subject.objects import Subject

WHOLE = 0.1  # The reward for keeping an object whole, where all of the subject is worth 1.
HEAD = 0.4  # The reward for a whole head of weight 1.
HEAD_WORTH = (0, 0.25, 0.65, 0.8, 1), (0, -0.6, -0.6, 0, 1)  # Shares of it kept; their worth.
ROOM_WORTH = (0.8, 1), (0, 0.15)  # The same for the box with the room around it.
ROOM_AROUND = (0.06, 0.06), (0.08, 0.08)  # Left and right, above and below; in sides of the head.
FACE = 0.5, 0.62  # Halfway from the eyes to the mouth, in a head's box.
FACE_SIDE = 0.6  # Of the part around it, as a share of the head's.

LEAN = 0.12  # The share of an object worth giving up for its top, per unit of slenderness.
PORTRAIT_LEAN = 0.5  # The same for an object that rises from the picture's bottom edge.
_FACE_DEPTH = 0.45  # How far below a figure's top its face tends to be, in its mean widths.
_HEADROOM = 0.01  # As a share of the window.
_TIE = 1e-9


def best_middle(
    subject: Subject, heads: Heads, axis: int, length: int, allowed: tuple[int, int]
) -> float:
    """Return the middle of the best window that starts in a range, as a share of the side."""
    profiles = subject.profiles(axis)
    cells = profiles.shape[1]
    scale = cells / subject.photo_size[axis]
    span = max(1, round(length * scale))
    starts = np.arange(-span, cells + 1)
    guessing = axis == 1 and not heads.own.any() and len(profiles) > 0
    scores = window_scores(profiles, span, top_costs(profiles, span) if guessing else 0)
    ends = heads.boxes[:, axis::2] * scale
    scores += HEAD * heads.weights @ head_scores(ends, starts, span, axis)

    first, last = (round(start * scale) + span for start in allowed)
    among = scores[first : last + 1]
    tied = first + np.flatnonzero(among >= among.max() - _TIE)
    best = int(tied[np.abs(tied - (first + last) / 2).argmin()])
    # Among equally good windows the middle one centres the subject. They may overhang the photo.
    worse = np.flatnonzero(np.r_[True, np.abs(scores - scores[best]) > _TIE, True]) - 1
    low, high = worse[worse < best].max() + 1, worse[worse > best].min() - 1
    middle = (low + high - span) / 2
    if guessing and _is_cut_at_the_bottom_only(profiles, best - span, best):
        middle -= _HEADROOM * span
    return float(middle / cells)


def window_scores(profiles: Floats, length: int, costs: Floats | float) -> Floats:
    """Score each window along one side, from that ending at 0 to that starting at the far end.

    An object counts by the share of it that is kept, less any cost, and more if it is whole.
    """
    mass = profiles.sum(axis=1, keepdims=True)
    before = np.pad(profiles / mass, ((0, 0), (length + 1, length))).cumsum(axis=1)
    kept = before[:, length:] - before[:, :-length]
    worth = np.maximum(kept - costs, 0) + WHOLE * (kept > 1 - _TIE)
    return (mass / mass.sum() * worth).sum(axis=0)


def head_scores(ends: Floats, starts: Floats, length: int, axis: int) -> Floats:
    """Return what each window is worth to each head, given where the heads start and stop.

    A whole head is worth 1, and more with room around it; half a head is worth less than none.
    Where the window is too short for a head, the part around the face stands in for it.
    """

    def kept(low: Floats, high: Floats) -> Floats:
        return (np.minimum(high, starts + length) - np.maximum(low, starts)).clip(0) / (high - low)

    low, high = ends[:, :1], ends[:, 1:]
    side = high - low
    fitting = np.where(side <= length, side, np.minimum(FACE_SIDE * side, length))
    low = np.clip(low + FACE[axis] * side - fitting / 2, low, high - fitting)
    high = low + fitting
    before, after = np.multiply.outer(ROOM_AROUND[axis], side)
    share = np.clip((length - side) / (before + after), 0, 1)  # Of the room, as much as fits.
    head, room = kept(low, high), kept(low - share * before, high + share * after)
    return np.interp(head, *HEAD_WORTH) + np.interp(room, *ROOM_WORTH)


def top_costs(rows: Floats, length: int) -> Floats:
    """Return what each window costs each object by cutting into its top, where a head may be.

    This is for a subject on which no head was found. Slenderness is height over mean width: 1.3
    for a disc, 4 or so for someone standing. The cost grows as a square root, so that the top is
    kept whole or not at all; but a window that is too low for a head may slide down to the face.
    """
    heights = np.count_nonzero(rows, axis=1, keepdims=True)
    widths = rows.sum(axis=1, keepdims=True) / heights
    slenderness = heights / widths
    portrait = (slenderness > 1) & (rows[:, -2:].max(axis=1, keepdims=True) > widths / 2)
    lean = np.where(portrait, PORTRAIT_LEAN, LEAN * np.clip(slenderness - 1.5, 0.1, 1.4))
    face = _FACE_DEPTH * np.minimum(widths, heights)
    highest_cut = (rows > 0).argmax(axis=1, keepdims=True) + np.maximum(face - length / 2, 0)
    starts = np.arange(-length, rows.shape[1] + 1)
    return lean * np.sqrt(np.clip((starts - highest_cut) / face, 0, 1))


def _is_cut_at_the_bottom_only(profiles: Floats, start: int, stop: int) -> bool:
    main = profiles[profiles[:, start:stop].sum(axis=1).argmax()]
    return bool(main[stop:].any() and not main[:start].any())
