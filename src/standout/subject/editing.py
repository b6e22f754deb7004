"""Changing the subject: what a choice stands for, and adding or removing that."""

import cv2
import numpy as np

from standout.arrays import Mask, SaliencyMap
from standout.box import covering, union, within
from standout.errors import NothingSalient, require
from standout.images import Photo
from standout.options import Choice
from standout.subject.choosing import thing_at
from standout.subject.objects import FAINT, SPECK, Subject, analysis_size
from standout.subject.shapes import grown, joined, parts_of
from standout.subject.transparency import cells, is_all_subject
from standout.vision.scaling import resize, size_of

_WHOLE = 0.85  # The share of a cut-out's part that stands for all of it.
_SLIVER = 0.008  # Half the width of what two outlines of one thing may differ by, of the long side.


def chosen_thing(photo: Photo, numbered: Subject, choice: Choice) -> SaliencyMap:
    """Return the belief in what a choice names; raise NothingSalient if that is nothing."""
    if choice.index is not None:
        if choice.index >= (count := len(numbered.objects)):
            known = {0: "nothing is salient", 1: "the only one is 0"}.get(count)
            known = known or f"they are numbered from 0 to {count - 1}"
            raise NothingSalient(f"{photo.name}: there is no object {choice.index}; {known}")
        return numbered.belief_in([choice.index])
    thing = _looked_for(photo, choice)
    if thing.max() <= 0.5:
        raise NothingSalient(f"{photo.name}: found nothing {choice}")
    return thing


def added(photo: Photo, subject: Subject, numbered: Subject, choice: Choice) -> SaliencyMap:
    """Return the belief in the subject together with what a choice names."""
    return np.maximum(*_alike(subject.belief, chosen_thing(photo, numbered, choice)))


def removed(photo: Photo, subject: Subject, numbered: Subject, choice: Choice) -> SaliencyMap:
    """Return the belief in the subject without what a choice names, or any object in its box."""
    if choice.index is not None:
        thing = chosen_thing(photo, numbered, choice)
    else:
        thing = _looked_for(photo, choice)
    if choice.box is not None:
        box = covering(*choice.box)
        boxed = [n for n, found in enumerate(subject.objects) if union([box, found.box]) == box]
        thing = np.maximum(*_alike(thing, subject.belief_in(boxed)))
    belief, thing = _alike(subject.belief, thing)
    before, gone = belief > 0.5, thing > 0.5
    if not (before & gone).any():
        raise NothingSalient(f"{photo.name}: found nothing of the subject to remove {choice}")
    rest = np.minimum(belief, 1 - thing) * ~_leftovers(before, gone)
    return rest * joined(rest > FAINT, rest > 0.5)


def _looked_for(photo: Photo, choice: Choice) -> SaliencyMap:
    """Return the belief in the thing at a point or in a box, without specks."""
    box = None
    if choice.box is not None:
        box, (width, height) = within(covering(*choice.box), photo.size), photo.size
        require(
            min(box.width, box.height) > 0,
            f"the box {list(choice.box)} is outside the {width} x {height} photo",
        )
    thing = thing_at(photo, point=choice.point, box=box)
    thing = resize(thing, analysis_size(size_of(thing), photo.size))
    if photo.alpha is not None:
        seen = cells(photo.alpha, size_of(thing))
        thing = thing * seen
        if is_all_subject(photo.alpha, thing):
            thing = np.maximum(thing, _parts_mostly_in(seen, thing > 0.5))
    return Subject(thing, photo.size, threshold=0.5).belief


def _parts_mostly_in(parts: Mask, mask: Mask) -> Mask:
    labels, stats = parts_of(parts)
    inside = np.bincount(labels[mask], minlength=len(stats))
    return (inside >= _WHOLE * stats[:, cv2.CC_STAT_AREA])[labels] & parts


def _leftovers(before: Mask, gone: Mask) -> Mask:
    """Return the slivers and specks that cutting `gone` out of `before` leaves beside the cut."""
    reach = max(1, round(_SLIVER * max(before.shape)))
    rest = before & ~gone
    thick = grown(~grown(~rest, reach), reach)
    beside = grown(before & gone, 2 * reach) & joined(before, gone)
    slivers = rest & beside & ~thick
    labels, stats = parts_of(rest & ~slivers)
    small = stats[:, cv2.CC_STAT_AREA] < SPECK * np.count_nonzero(before & gone)
    return slivers | joined(small[labels] & (labels > 0), grown(beside, 1) & joined(before, gone))


def _alike(*maps: SaliencyMap) -> list[SaliencyMap]:
    """Return the maps at the size of the largest."""
    size = size_of(max(maps, key=np.size))
    return [resize(one, size) for one in maps]
