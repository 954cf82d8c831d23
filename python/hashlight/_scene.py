"""Captures: photos with their cameras."""
from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Iterator, Literal, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._camera import Camera, members_of
from ._errors import Error, in_keywords, warn
from ._task import Task
from ._types import PathLike

DEMO = Path(__file__).parent / "demo"
"""The folder of the small scene that comes with Hashlight."""

Arrays = Sequence[ArrayLike] | NDArray[Any]


@dataclass(frozen=True, eq=False)
class Frame:
    """One photo of a scene, and the camera that took it."""

    name: str
    split: Literal["train", "val", "test"]
    camera: Camera
    _scene: _core.Scene = field(repr=False)
    _index: int = field(repr=False)

    @property
    def photo(self) -> NDArray[np.float32] | None:
        """A copy, in the form that `Testbed.render` gives. Only `photos_optional` allows None."""
        return self._scene.photo(self._index)

    @property
    def depth(self) -> NDArray[np.float32] | None:
        """A copy of its depth map, if it has one. 0 is unknown."""
        return self._scene.depth(self._index)


class Scene:
    """Posed photos, as `open_scene` and `Scene.from_arrays` give them. It never changes."""

    source: Path
    """The file or folder that was opened, or the name that it was given."""
    frames: tuple[Frame, ...]
    """Those to train on come first. Each split is in the natural order of its names."""
    points: NDArray[np.float64]
    """Sparse points on surfaces, n × 3."""
    skipped: dict[str, str]
    """The photos that could not be used, each with the reason."""
    notes: tuple[str, ...]
    """What was assumed or ignored."""

    def __init__(self, core: _core.Scene) -> None:
        if not isinstance(core, _core.Scene):
            raise TypeError("a scene comes from hashlight.open_scene or Scene.from_arrays")
        self._core = core
        facts = core.describe()
        self.source = Path(facts["source"])
        self.frames = tuple(Frame(name, split, Camera(**camera), core, index)
                            for index, (name, split, camera) in enumerate(facts["frames"]))
        self.points = facts["points"]
        self.skipped = facts["skipped"]
        self.notes = tuple(map(in_keywords, facts["notes"]))
        if self.skipped:
            name, reason = next(iter(self.skipped.items()))
            warn(f"skipped {len(self.skipped)} of the photos, such as {name}: {reason}")
        for text in facts["warnings"]:
            warn(text)

    @staticmethod
    def from_arrays(
            images: Arrays, cameras: Sequence[Camera], *, masks: Arrays | None = None,
            depths: Arrays | None = None, points: ArrayLike | None = None,
            names: Sequence[str] | None = None, holdout: int = 0, premultiplied: bool = False,
            name: str = "scene", check: bool = True) -> Scene:
        """Copies images that are in memory, each with a camera of its size.

        An image is height × width × RGB or RGBA in sRGB: uint8, uint16, or floats from 0 to 1. Its
        alpha is straight, unless `premultiplied`, as in what `Testbed.render` gives. Training
        ignores the pixels where a mask is 0. Depths are along the camera's axis, and 0 is unknown.
        `holdout` and `check` are as in `open_scene`. The frames are sorted by their `names`.
        """
        for keyword, each in dict(cameras=cameras, masks=masks, depths=depths, names=names).items():
            if each is not None and len(each) != len(images):
                raise ValueError(f"there are {len(images)} images and {len(each)} {keyword}")
        if names is not None and len(set(names)) < len(names):
            raise ValueError("names must all differ, since scores and exports go by them")

        def frames() -> Iterator[dict[str, Any]]:
            for i, image in enumerate(images):
                yield dict(
                    name=f"frame_{i:04}" if names is None else names[i],
                    camera=members_of(cameras[i]), depth=None if depths is None else depths[i],
                    image=_pixels(image, None if masks is None else masks[i], premultiplied))

        return Scene(_core.make_scene(Task("loading", False), frames(), points=points,
                                      holdout=holdout, name=name, check=check))

    def __repr__(self) -> str:
        splits = Counter(frame.split for frame in self.frames)
        counts = ", ".join(f"{count} {split}" for split, count in splits.items())
        return f"<Scene {str(self.source)!r}, frames: {counts}>"


def open_scene(
        path: PathLike, *, downscale: int = 1, holdout: int = 0,
        masks: Literal["auto", "object", "ignore"] = "auto", transpose_rotations: bool = False,
        invert_poses: bool = False, opencv_axes: bool = False, depth_scale: float = 1,
        capture_frames: int = 150, capture_projection: Literal["auto", "ordinary", "360"] = "auto",
        sharpen: float = 0, photos_optional: bool = False, check: bool = True,
        progress: bool = True) -> Scene:
    """Opens a folder, a camera file, an archive, plain photos or a video.

    Photos without cameras get them from COLMAP, which takes minutes the first time.

    `downscale` shrinks the photos that many times, and `holdout=N` moves every Nth to the test
    split. `photos_optional` keeps frames that have no photo, to render their cameras. `check` warns
    of poses that seem wrong. The other keywords are the command line's flags of the same names.
    """
    with Task("loading", progress) as task:
        if _core.holds_model(task, path=path):
            raise Error(f"{path}: holds a model, not a scene; give it to Testbed as its snapshot")
        core = _core.open_scene(
            task, path=path, downscale=downscale, holdout=holdout, masks=masks,
            transpose_rotations=transpose_rotations, invert_poses=invert_poses,
            opencv_axes=opencv_axes, depth_scale=depth_scale, capture_frames=capture_frames,
            capture_projection=capture_projection, sharpen=sharpen,
            photos_optional=photos_optional, check=check)
    return Scene(core)


def core_of(scene: Scene | None) -> _core.Scene | None:
    """The form in which the extension takes a scene."""
    if scene is not None and not isinstance(scene, Scene):
        raise TypeError(f"a scene must be a hashlight.Scene, not {type(scene).__name__}")
    return None if scene is None else scene._core


def _pixels(image: ArrayLike, mask: ArrayLike | None, premultiplied: bool) -> NDArray[Any]:
    """The image as the library keeps photos: RGBA integers with straight alpha."""
    given = np.asarray(image)
    if given.ndim != 3 or given.shape[2] not in (3, 4):
        raise ValueError(f"an image must have the shape (height, width, 3 or 4), not {given.shape}")
    if given.dtype.kind == "f":
        if not np.all((given > -0.01) & (given < 1.01)):
            raise ValueError("an image of floats must have values from 0 to 1")
        given = np.rint(given.astype(np.float32).clip(0, 1) * 65535).astype(np.uint16)
    elif given.dtype not in (np.uint8, np.uint16):
        raise TypeError(f"an image must hold uint8, uint16 or floats, not {given.dtype}")

    full = np.iinfo(given.dtype).max
    pixels = np.full((*given.shape[:2], 4), full, given.dtype)
    pixels[..., :given.shape[2]] = given
    color, alpha = pixels[..., :3], pixels[..., 3]
    if premultiplied:
        color[...] = np.rint(color * (full / np.maximum(alpha, 1))[..., None]).clip(0, full)
    # Transparent magenta marks the pixels to ignore.
    color[alpha == 0] = 0
    if mask is not None:
        if np.shape(mask) != alpha.shape:
            raise ValueError(f"a mask must have the shape {alpha.shape}, not {np.shape(mask)}")
        pixels[np.asarray(mask) == 0] = (full, 0, full, 0)
    return pixels
