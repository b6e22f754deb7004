"""The saliency cues that several methods share."""
