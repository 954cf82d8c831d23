"""The demo scene as a phone would film it: on a floor, without alpha and without poses.

The demo's own photos are laid over the floor, so nothing has to be ray-traced.
"""
import json
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

from .solids import Array

DEMO = Path(__file__).resolve().parents[2] / "data/demo"
CAMERAS = json.loads((DEMO / "transforms_train.json").read_text())
FIELD_OF_VIEW: float = CAMERAS["camera_angle_x"]
FLOOR_HEIGHT = -0.88
LOWEST, HIGHEST = np.sin(np.radians([24, 56]))  # The cameras that see no horizon, nor only roofs.


def mottle(points: Array) -> Array:
    """Smooth noise from 0 to 1, in cells of side 1."""
    table = np.random.default_rng(0).random((256, 256, 1))
    x, y = np.floor(points).astype(int).transpose(2, 0, 1)
    across, down = (points % 1).transpose(2, 0, 1)[..., None]
    near, far = ((1 - across) * table[x % 256, row % 256] + across * table[(x + 1) % 256, row % 256]
                 for row in (y, y + 1))
    return np.array((1 - down) * near + down * far)


def on_floor(photo: Image.Image, pose: Array) -> Image.Image:
    """A square photo with alpha, over the floor that its camera sees."""
    slopes = np.tan(FIELD_OF_VIEW / 2) * ((2 * np.arange(photo.width) + 1) / photo.width - 1)
    right, down = np.meshgrid(slopes, slopes)
    ways = np.dstack([right, -down, -np.ones_like(right)]) @ pose[:3, :3].T
    points = pose[:2, 3] + ways[..., :2] * (FLOOR_HEIGHT - pose[2, 3]) / ways[..., 2:]
    grain = (mottle(3 * points) + 2 * mottle(9 * points)) / 3 - 0.5
    fading = np.exp(-(points ** 2).sum(axis=2, keepdims=True) / 30)  # Far grain would alias.
    colors = (0.55 + 0.6 * fading * grain) * (1, 0.93, 0.82)
    floor = Image.fromarray(np.uint8(255 * colors)).convert("RGBA")
    return Image.alpha_composite(floor, photo).convert("RGB")


def walk() -> list[tuple[Array, Image.Image]]:
    """Poses and their pictures, once around the scene."""
    shots = [(np.array(frame["transform_matrix"]), DEMO / (frame["file_path"] + ".png"))
             for frame in CAMERAS["frames"]]
    shots.sort(key=lambda shot: float(np.arctan2(shot[0][1, 3], shot[0][0, 3])))
    return [(pose, on_floor(Image.open(file), pose))
            for pose, file in shots if LOWEST < pose[2, 2] < HIGHEST]


def film(video: Path) -> None:
    """Writes the walk as H.264, which takes ffmpeg."""
    pictures = [picture for _, picture in walk()]
    subprocess.run(["ffmpeg", "-loglevel", "error", "-f", "rawvideo", "-pixel_format", "rgb24",
                    "-video_size", "{}x{}".format(*pictures[0].size), "-i", "-", "-crf", "12",
                    "-pix_fmt", "yuv420p", video],
                   input=b"".join(picture.tobytes() for picture in pictures), check=True)
