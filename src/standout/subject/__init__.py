"""From a map to what users want: mask, objects, crop, cut-out and overlay."""
