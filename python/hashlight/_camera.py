"""Cameras, in the dataset's units and axes."""
from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, Literal, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core

Lens = Literal["pinhole", "opencv", "fov", "fisheye", "fisheye624", "ftheta", "panorama",
               "equal_area", "orthographic"]


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Camera:
    """A camera as NeRF's transforms.json states one. `dataclasses.replace` gives a changed copy.

    `fx`, `fy`, `cx` and `cy` are in pixels, and the top left pixel has its centre at (0.5, 0.5).
    By default `fy` is `fx`, and the principal point is in the middle.

    `pose` is camera to world, 4 × 4 or 3 × 4. The camera has x right and y up, and looks along -z.

    `distortion` holds the coefficients of the `lens` under OpenCV's names, such as {"k1": 0.1}.

    A camera that moves during its picture has an `end_pose`, which it reaches at time 1. `shutter`
    is (start, across, down, open): the pixel at the share (u, v) of the picture is exposed from
    start + across * u + down * v, for the time open.
    """

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float
    pose: NDArray[np.float64]
    lens: Lens
    distortion: dict[str, float]
    end_pose: NDArray[np.float64] | None
    shutter: tuple[float, ...]

    def __init__(
            self, width: int, height: int, fx: float, fy: float | None = None,
            cx: float | None = None, cy: float | None = None, *, pose: ArrayLike | None = None,
            lens: Lens = "pinhole", distortion: Mapping[str, float] | None = None,
            end_pose: ArrayLike | None = None, shutter: Sequence[float] = (0, 0, 0, 0)) -> None:
        vars(self).update(
            width=width, height=height, fx=fx, fy=fx if fy is None else fy,
            cx=width / 2 if cx is None else cx, cy=height / 2 if cy is None else cy,
            pose=_matrix("pose", np.eye(4) if pose is None else pose),
            lens=lens, distortion=dict(distortion or {}),
            end_pose=None if end_pose is None else _matrix("end_pose", end_pose),
            shutter=tuple(shutter))
        _core.check_camera(vars(self))

    @staticmethod
    def from_opencv(width: int, height: int, matrix: ArrayLike, world_to_camera: ArrayLike,
                    distortion: Mapping[str, float] | None = None) -> Camera:
        """From a 3 × 3 intrinsic matrix and a pose with y down and z forward, as COLMAP has them.

        OpenCV's own calibration puts a pixel's centre at whole numbers; add 0.5 to its cx and cy.
        """
        k = np.asarray(matrix, np.float64)
        if k.shape != (3, 3):
            raise ValueError(f"matrix must have the shape (3, 3), not {k.shape}")
        pose = np.linalg.inv(_matrix("world_to_camera", world_to_camera)) * [1, -1, -1, 1]
        return Camera(width, height, k[0, 0], k[1, 1], k[0, 2], k[1, 2], pose=pose,
                      lens="opencv" if distortion else "pinhole", distortion=distortion)

    @staticmethod
    def look_at(position: ArrayLike, target: ArrayLike, up: ArrayLike = (0, 0, 1), *,
                width: int = 800, height: int = 800, fov: float = 50) -> Camera:
        """A pinhole camera. `fov` is its vertical field of view, in degrees."""
        eye, aim, upward = (np.asarray(v, np.float64).reshape(3) for v in (position, target, up))
        back = eye - aim
        right = np.cross(upward, back)
        if not (np.linalg.norm(right) > 0 and 0 < fov < 180):
            raise ValueError("the camera must not look along up, and fov must be from 0 to 180")
        axes = [axis / np.linalg.norm(axis) for axis in (right, np.cross(back, right), back)]
        focal = height / 2 / math.tan(math.radians(fov / 2))
        return Camera(width, height, focal, pose=np.column_stack([*axes, eye]))

    @property
    def position(self) -> NDArray[np.float64]:
        """Where it stands."""
        return self.pose[:3, 3]

    def resized(self, width: int, height: int) -> Camera:
        """The same view in another number of pixels."""
        return Camera(**_core.resize_camera(vars(self), width=width, height=height))

    def __repr__(self) -> str:
        place = ", ".join(f"{x:.3g}" for x in self.position)
        return f"<Camera {self.width}x{self.height}, {self.lens}, fx={self.fx:.5g}, at ({place})>"


def members_of(camera: Camera) -> dict[str, Any]:
    """The form in which the extension takes a camera."""
    if not isinstance(camera, Camera):
        raise TypeError(f"a camera must be a hashlight.Camera, not {type(camera).__name__}")
    return vars(camera)


def _matrix(name: str, given: ArrayLike) -> NDArray[np.float64]:
    rows = np.asarray(given, np.float64)
    if rows.shape not in ((3, 4), (4, 4)):
        raise ValueError(f"{name} must have the shape (4, 4) or (3, 4), not {rows.shape}")
    if len(rows) == 4 and not np.allclose(rows[3], (0, 0, 0, 1), atol=1e-4):
        raise ValueError(f"{name} must end in the row (0, 0, 0, 1); is it transposed?")
    matrix = np.eye(4)
    matrix[:3] = rows[:3]
    matrix.flags.writeable = False
    return matrix
