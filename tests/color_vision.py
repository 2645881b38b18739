"""How colours look to people with each kind of dichromacy (Machado, Oliveira and Fernandes, 2009)."""

import itertools

import numpy as np
from PIL import Image

import tidewright as tw

KINDS = {
    "protanopia": [
        [0.152286, 1.052583, -0.204868],
        [0.114503, 0.786281, 0.099216],
        [-0.003882, -0.048116, 1.051998],
    ],
    "deuteranopia": [
        [0.367322, 0.860646, -0.227968],
        [0.280085, 0.672501, 0.047413],
        [-0.01182, 0.04294, 0.968881],
    ],
    "tritanopia": [
        [1.255528, -0.076749, -0.178779],
        [-0.078411, 0.930809, 0.147602],
        [0.004733, 0.691367, 0.3039],
    ],
}
_TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def _seen(srgb, kind):
    linear = np.where(srgb > 0.04045, ((srgb + 0.055) / 1.055) ** 2.4, srgb / 12.92)
    return (linear @ np.transpose(KINDS[kind])).clip(0, 1)


def as_seen(picture, kind="deuteranopia"):
    linear = _seen(np.asarray(picture.convert("RGB")) / 255, kind)
    srgb = np.where(linear > 0.0031308, 1.055 * linear ** (1 / 2.4) - 0.055, 12.92 * linear)
    return Image.fromarray(np.rint(srgb * 255).astype(np.uint8))


def least_difference(colors):
    """Between any two, with any of the kinds, as a distance in CIELAB. About 2 can just be told apart."""
    distances = []
    for kind in KINDS:
        xyz = (
            _seen(np.array([tw.Color.of(one)[:3] for one in colors]), kind) @ _TO_XYZ.T / _TO_XYZ.sum(axis=1)
        )
        x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116).T
        lab = np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=1)
        distances += [np.linalg.norm(one - other) for one, other in itertools.combinations(lab, 2)]
    return min(distances)
