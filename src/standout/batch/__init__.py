"""Many photos: in order, in parallel and in bounded memory."""

from standout.batch.many import detect_many
from standout.batch.pool import ordered_map

__all__ = ["detect_many", "ordered_map"]
