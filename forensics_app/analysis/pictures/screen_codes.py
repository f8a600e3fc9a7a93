"""SIFT points as binary codes, by which an index finds a few pictures among very many.

It is Hamming embedding (Jégou, Douze and Schmid 2008), with a vote on where the query lies.
"""

from functools import cache

import cv2
import numpy as np

from forensics_app.analysis.pictures.screen_points import Points, find_points
from forensics_app.analysis.search.screen import Channel, Codes, Neighbours

POINTS = Channel(bits=128, radius=20, hashed=16)
_AXES = 64
_DOUBTED = 3  # hashed bits of a probe, the least sure, which are tried both ways
_SPREAD = 16.0  # bits, at which a neighbour's weight has fallen to a third
_FIELD = 10  # bits of a tag, for each of x, y, size and direction
_TURNS, _CELL = 12, 0.3  # bins of the vote: of a full turn, and of the query's own extent
_SAMPLE_SIDE, _SAMPLE_SHAPES = 512, 1500


def point_codes(points: Points) -> Codes:
    steps = 1 << _FIELD
    size, turn = np.log2(np.abs(points.poses)) * 64, np.angle(points.poses) / (2 * np.pi) % 1
    fields = np.c_[points.places.real, points.places.imag, size, turn * steps].clip(0, steps - 1)
    tags = fields.astype(np.int64) @ steps ** np.arange(4, dtype=np.int64)
    return Codes(_packed(_projected(points.even, points.odd) > 0), tags)


def point_probes(points: Points) -> np.ndarray:
    """Each point plain, then each mirrored; and each of those in several buckets."""
    values = np.r_[_projected(points.even, points.odd), _projected(points.even, -points.odd)]
    doubted = np.argsort(np.abs(values[:, : POINTS.hashed]), axis=1, kind="stable")[:, :_DOUBTED]
    flips = (np.arange(1 << _DOUBTED)[:, None] >> np.arange(_DOUBTED) & 1).astype(bool)
    bits = np.repeat(values[:, None] > 0, len(flips), axis=1)
    bits[np.arange(len(bits))[:, None, None], np.arange(len(flips))[:, None], doubted[:, None]] ^= (
        flips
    )
    return _packed(bits.reshape(-1, POINTS.bits))


def point_votes(query: Points, near: Neighbours, works: int) -> np.ndarray:
    """The weight of each work's neighbours that put the query at one place, size and turn."""
    votes = np.zeros(works, np.float32)
    if not len(near.works):
        return votes
    mirrored, own = np.divmod(near.probes >> _DOUBTED, len(query))
    # Print and patterns give one point many neighbours, which then say little each.
    weights = np.exp(-((near.distances / _SPREAD) ** 2))
    for point in (own, near.tags):
        _, burst, sizes = np.unique(
            point * works + near.works, return_inverse=True, return_counts=True
        )
        weights /= np.sqrt(sizes[burst])
    x, y, size, turn = (near.tags >> _FIELD * n & (1 << _FIELD) - 1 for n in range(4))
    centred = query.places - query.places.mean()
    places, poses = (
        np.r_[v, v.conj()][own + mirrored * len(query)] for v in (centred, query.poses)
    )
    spins = 2 ** (size / 64) * np.exp(2j * np.pi * turn / (1 << _FIELD)) / poses
    centres, extent = x + 1j * y - spins * places, 2 * np.abs(centred).max() + 1
    for shift in (0.0, 0.5):  # a bin's edge parts what one grid holds together
        octave = np.floor(np.log2(np.abs(spins)) + shift)
        cell = centres / (_CELL * extent * 2 ** (octave + 0.5 - shift)) + shift * (1 + 1j)
        heading = np.floor(np.angle(spins) / (2 * np.pi) * _TURNS + 0.25 + shift) % _TURNS
        key = near.works * 2 + mirrored
        for column in (heading, octave, np.floor(cell.real), np.floor(cell.imag)):
            key = key * 256 + column.astype(np.int64) % 256
        bins, inverse = np.unique(key, return_inverse=True)
        np.maximum.at(votes, bins >> 33, np.bincount(inverse, weights).astype(np.float32))
    return votes


def _projected(even: np.ndarray, odd: np.ndarray) -> np.ndarray:
    mean, axes = _basis()
    return np.asarray((np.c_[even, odd] - mean) @ axes)


def _packed(bits: np.ndarray) -> np.ndarray:
    return np.packbits(bits, axis=1, bitorder="little")  # FAISS hashes the lowest bits


@cache
def _basis() -> tuple[np.ndarray, np.ndarray]:
    """The principal axes of descriptors, and then mixtures of them.

    They come from a drawing of overlapping shapes, whose edges are much like a photograph's, so
    that no work's code depends on the other works.
    """
    rng, drawing = np.random.default_rng(0), np.zeros((_SAMPLE_SIDE, _SAMPLE_SIDE, 3), np.uint8)
    for reach in np.geomspace(60, 3, _SAMPLE_SHAPES):
        corners = rng.random(2) * _SAMPLE_SIDE + rng.normal(0, reach, (4, 2))
        cv2.fillPoly(drawing, [corners.astype(np.int32)], rng.integers(0, 256, 3).tolist())
    points = Points(find_points(cv2.GaussianBlur(drawing, (0, 0), 0.7), 3000))
    sample = np.r_[np.c_[points.even, points.odd], np.c_[points.even, -points.odd]]
    axes = np.linalg.eigh(np.cov(sample.T))[1][:, ::-1][:, :_AXES]
    axes *= np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(_AXES)])
    turns = [np.linalg.qr(rng.standard_normal((_AXES, _AXES)))[0] for _ in range(2)]
    every = np.c_[axes[:, : POINTS.hashed], axes @ np.hstack(turns)][:, : POINTS.bits]
    return sample.mean(axis=0), every.astype(np.float32)
