"""Building blocks that know pixels and regions, and nothing of saliency."""
