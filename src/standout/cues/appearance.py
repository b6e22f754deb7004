"""Superpixels and how they look: what all the cues of `fusion` are computed from."""

from dataclasses import dataclass

import cv2
import numpy as np

from standout.arrays import Floats
from standout.vision.contacts import Contacts, contacts_of
from standout.vision.regions import Regions
from standout.vision.scaling import fitted, resize, size_of
from standout.vision.slic import slic

_SLIC_SCALES = np.array([1, 1.5, 1.5], np.float32)  # Shading changes L more than a and b.
_CHROMA_GAIN = 13  # A root of chroma, in units of lightness.
_BARELY_VISIBLE = 3.0  # In CIELAB. Differences smaller than this are not magnified.
_LEAST_VARIANCE = 0.1  # Of the features, likewise.


@dataclass(frozen=True)
class Patches:
    """The superpixels of one picture, and what is measured on their pixels."""

    regions: Regions
    colours: Floats
    """(N, 3): mean CIELAB."""
    textures: Floats
    """(N, 3): mean log energy of the finest detail, of upright edges and of level edges."""
    contacts: Contacts
    """With the colour gradient as their strength."""

    @property
    def shares(self) -> Floats:
        """(N,) areas that add up to 1."""
        return self.regions.areas / self.regions.labels.size

    @property
    def positions(self) -> Floats:
        """(N, 2) centroids from the middle of the picture, with both its sides scaled to 1."""
        return self.regions.centroids / size_of(self.regions.labels) - 0.5


def measure(lab: Floats, long_side: int, count: int) -> Patches:
    """Cut a Lab image, shrunk to `long_side`, into about `count` superpixels."""
    size = fitted(size_of(lab), long_side)
    small = resize(lab, size)
    weighted = np.asarray(cv2.transform(small, np.diag(_SLIC_SCALES)), np.float32)
    regions = Regions(slic(weighted, count, iterations=5))
    across, down = (cv2.Sobel(weighted, -1, x, 1 - x, scale=1 / 8) for x in (1, 0))
    gradient = np.sqrt(cv2.transform(across**2 + down**2, np.ones((1, 3))))
    detail = resize(np.abs(cv2.Laplacian(cv2.extractChannel(lab, 0), -1)), size)
    energies = cv2.merge([detail, np.abs(across[..., 0]), np.abs(down[..., 0])])
    textures = regions.means(np.log(energies + 1))
    return Patches(regions, regions.means(small), textures, contacts_of(regions, gradient))


def balanced_colours(lab: Floats) -> Floats:
    """Return (N, 3) colours of unit variance, in which no one axis drowns the others.

    Chroma is compressed, so that dull hues stay apart, and the picture's principal axes are
    whitened halfway.
    """
    chroma = np.hypot(np.hypot(lab[:, 1], lab[:, 2]), _BARELY_VISIBLE)[:, None]
    colours = np.column_stack([lab[:, 0], _CHROMA_GAIN * lab[:, 1:] / np.sqrt(chroma)])
    colours -= colours.mean(axis=0)
    variances, axes = np.linalg.eigh(colours.T @ colours / len(colours))
    deviations = np.sqrt(variances + _BARELY_VISIBLE**2)
    return colours @ axes / np.sqrt(deviations * deviations.sum())


def appearance(patches: Patches, texture: float) -> Floats:
    """Return (N, 6) features of colour and texture; two regions are typically 1 apart."""
    textures = texture * patches.textures * (1, 0.5, 0.5)  # The two directions count as one.
    features = np.column_stack([balanced_colours(patches.colours), textures])
    return features / np.sqrt(2 * features.var(axis=0).sum() + _LEAST_VARIANCE)


def outlines(contacts: Contacts, features: Floats) -> Contacts:
    """Return the contacts, strong where the two sides differ and a sharp edge divides them."""
    steps = np.linalg.norm(features[contacts.first] - features[contacts.second], axis=1)
    gradients = contacts.strengths + 0.1
    sharpness = gradients * steps.sum() / max(gradients.sum(), 0.1)
    return contacts._replace(strengths=np.sqrt(steps * sharpness))


def uprightness(patches: Patches) -> Floats:
    """Return, from -1 to 1, how far upright edges outweigh level ones: ground and sky lie flat."""
    return np.tanh(2 * (patches.textures[:, 1] - patches.textures[:, 2]))
