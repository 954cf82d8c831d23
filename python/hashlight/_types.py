"""The plain values that the package takes and gives."""
from __future__ import annotations

import os
from dataclasses import dataclass, field
from typing import Literal, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

PathLike = str | os.PathLike[str]
Color = Sequence[float] | NDArray[np.float32] | NDArray[np.float64]
ToneCurve = Literal["none", "aces", "hable", "reinhard"]
RenderMode = Literal[
    "color", "depth", "normals", "positions", "opacity", "cost", "slice", "occupancy"]


@dataclass(frozen=True)
class TrainingStats:
    """How far training has come."""

    step: int
    """The steps that the model has taken, those of its snapshot included."""
    seconds: float
    """The time that it has trained since it was opened."""
    loss: float
    """The mean squared error of the last batch."""
    progress: float
    """The share of the budget that is used."""


@dataclass(frozen=True)
class Score:
    """How close a picture is to its photo. PSNR is in dB."""

    psnr: float
    ssim: float


@dataclass(frozen=True)
class Evaluation(Score):
    """The mean score of the held-out views."""

    views: dict[str, Score] = field(repr=False)
    """Each view's own, by the name of its frame."""
    verified: bool
    """False if the model's file does not record whether it has trained on these photos."""


@dataclass(frozen=True, eq=False)
class Box:
    """A box of any orientation."""

    center: ArrayLike
    size: ArrayLike
    """Its length along each of its axes."""
    axes: ArrayLike = ((1, 0, 0), (0, 1, 0), (0, 0, 1))
    """The columns of a rotation."""
