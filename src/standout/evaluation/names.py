"""Pairing files by their names."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from pathlib import Path

from standout.errors import ImageError
from standout.images import EXTENSIONS

type Files = Mapping[str, list[Path]]
"""The files that belong to each photo's name. More than one is a problem."""

_SEPARATORS = "_-. "


def by_name(files: Iterable[Path], root: Path | None) -> Files:
    """Group `files` by name without extensions, so that a.png and a.jpg.png are both `a`.

    With a `root`, a name includes the folders below it.
    """
    groups = defaultdict(list)
    for path in files:
        name = path.relative_to(root) if root else Path(path.name)
        groups[_without_extensions(name.as_posix())].append(path)
    return dict(groups)


def by_tag(files: Files, names: Container[str]) -> dict[str, Files]:
    """Sort `files` by what they add to one of the `names`: 0001_RC has the tag `RC`.

    A bare name has the tag "". A tag counts if it has over half as many photos as the fullest,
    so that a stray 0001_old is not taken for a set of its own.
    """
    tags: dict[str, dict[str, list[Path]]] = defaultdict(lambda: defaultdict(list))
    for stem, paths in files.items():
        for name, tag in _readings(stem):
            if name in names:
                tags[tag][name] += paths
                break
    fullest = max(map(len, tags.values()), default=0)
    return {tag: dict(tags[tag]) for tag in sorted(tags) if 2 * len(tags[tag]) > fullest}


def only(files: Files, name: str, what: str, mask: Path) -> Path:
    """Return the one of the `files` with that `name`.

    Raises ImageError, which says `what` the `mask` lacks or has twice.
    """
    found = files.get(name, [])
    if not found:
        raise ImageError(f"{mask}: has no {what}")
    if len(found) > 1:
        raise ImageError(f"{' and '.join(map(str, found))}: more than one {what} of that name")
    return found[0]


def unpaired(files: Files, *paired: Files) -> list[Path]:
    """Return those of the `files` that are in none of the `paired` sets."""
    taken = {path for some in paired for paths in some.values() for path in paths}
    return [path for paths in files.values() for path in paths if path not in taken]


def _readings(stem: str) -> Iterator[tuple[str, str]]:
    """Yield each (name, tag) that a stem may be made of, the longest names first.

    A tag needs a letter, because datasets number their photos as 0_0_77.
    """
    yield stem, ""
    folder, slash, last = stem.rpartition("/")
    cuts = [(last[:i], last[i + 1 :]) for i, sign in enumerate(last) if sign in _SEPARATORS]
    for name, tag in [*reversed(cuts), *(cut[::-1] for cut in cuts)]:
        if re.search(r"[^\W\d_]", tag):
            yield folder + slash + _without_extensions(name), tag


def _without_extensions(name: str) -> str:
    while (suffix := Path(name).suffix).lower() in EXTENSIONS:
        name = name.removesuffix(suffix)
    return name
