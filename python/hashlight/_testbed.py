"""The testbed, and the files that it writes."""
from __future__ import annotations

import os
from typing import Literal, Sequence

from ._camera import Camera, members_of
from ._model import SLICE_SECONDS, Model
from ._types import Color, PathLike, RenderMode, ToneCurve

CameraPath = PathLike | Sequence[Camera]


class Testbed(Model):
    """A model on its device: a radiance field, Gaussian splats or a mesh.

    A `scene` alone gives an untrained field. A `snapshot` is a .hlight, .ingp or .msgpack file, or
    a file of splats or a mesh; with a scene beside it, it is scored or trained further. A path in
    the place of the scene is opened as whichever of the two it holds.

    `device` is the number of the GPU, as in `use_gpu`. `network` is a preset's name or a config
    file, and `config` changes that, as in {"training.refine_poses": True}.

    Threads may share a testbed, and take turns. Each `save` method checks before any work that its
    file can be written and replaces no input, and writes it atomically.
    """

    __test__ = False  # pytest would collect it by its name.

    def save(self, path: PathLike, *, compact: bool = False, optimizer_state: bool = True) -> None:
        """Writes a snapshot: .hlight, which holds the splats too, or instant-ngp's .ingp.

        A `compact` one is small and lossy. Without `optimizer_state`, training resumes less well.
        """
        self._export("snapshot", path=path, compact=compact, optimizer_state=optimizer_state)

    def save_mesh(
            self, path: PathLike, *, resolution: int = 512, max_faces: int = 200_000,
            texture_size: int = 2048, isolate: bool = False, watertight: bool = False,
            density_threshold: float | None = None, views: int = 48, smoothing: int = 1,
            min_fragment: float = 0.002) -> None:
        """Writes the field's surface as .glb, .obj, .ply or .stl.

        `resolution` is the cells along the longest side. A `max_faces` of 0 keeps all, and a
        `texture_size` of 0 gives vertex colours. `isolate` keeps only what the cameras circle, and
        `watertight` closes the holes. The surface is fused from the depth of that many `views`,
        unless a `density_threshold` gives it as a level of log density.
        """
        self._export(
            "mesh", path=path, resolution=resolution, max_faces=max_faces,
            texture_size=texture_size, isolate=isolate, watertight=watertight,
            density_threshold=density_threshold, views=views, smoothing=smoothing,
            min_fragment=min_fragment)

    def save_asset(
            self, path: PathLike, *, steps: int | None = None, seconds: float | None = None,
            resolution: int = 512, max_faces: int = 200_000, texture_size: int = 2048,
            isolate: bool = False, watertight: bool = False) -> None:
        """Writes a .glb mesh that can be relit, and the capture's light as NAME_environment.exr.

        `steps` are those that fit its materials, and `seconds` cover the whole call, unless they
        are too few for a short fit. The other keywords are as in `save_mesh`.
        """
        self._export("asset", path=path, steps=steps, seconds=seconds, resolution=resolution,
                     max_faces=max_faces, texture_size=texture_size, isolate=isolate,
                     watertight=watertight)

    def save_points(self, path: PathLike, *, resolution: int = 512, max_points: int = 1_000_000,
                    isolate: bool = False) -> None:
        """Writes coloured points of the field's surface as .ply, .glb or .obj."""
        self._export("points", path=path, resolution=resolution, max_points=max_points,
                     isolate=isolate)

    def save_volume(self, path: PathLike, *, resolution: int = 256) -> None:
        """Writes the field's density on a grid, as .nrrd, .raw or numbered .png slices."""
        self._export("volume", path=path, resolution=resolution)

    def save_splats(
            self, path: PathLike, *, steps: int | None = None, seconds: float | None = None,
            max_splats: int | None = None, frame: Literal["upright", "dataset"] = "upright",
            isolate: bool = False) -> None:
        """Writes Gaussian splats as .ply, .splat, .spz or .glb.

        If there are none, or the field is shown and has trained since they were made, it first does
        as `make_splats`, and then shows the field again. Otherwise `steps` or `seconds` train them
        further, and `max_splats` thins them. `frame` gives the axes of the file.
        """
        self._export_splats("splats", steps, seconds, max_splats, path=path, frame=frame,
                            isolate=isolate)

    def save_page(
            self, path: PathLike, *, steps: int | None = None, seconds: float | None = None,
            max_splats: int | None = None, title: str | None = None,
            background: Color = (0, 0, 0), tour: CameraPath | None = None) -> None:
        """Writes one .html file that shows the splats, which it gets as `save_splats` does.

        `tour` is a camera path, as in `save_video`. By default it circles the subject.
        """
        self._export_splats("page", steps, seconds, max_splats, path=path, title=title,
                            background=background, tour=_keys(tour))

    def save_video(
            self, path: PathLike, camera_path: CameraPath | None = None, *,
            width: int | None = None, height: int | None = None, fps: float | None = None,
            seconds: float | None = None, spp: int | None = None, shutter: float = 0.5,
            crf: int = 18, background: Color = (0, 0, 0), transparent: bool = False,
            exposure: float = 0, tone_curve: ToneCurve = "none", mode: RenderMode = "color",
            sky: bool = True) -> None:
        """Films what is shown, as .mp4, .mov or .mkv through ffmpeg, or as .png or .exr frames.

        `camera_path` is a file of instant-ngp's or nerfstudio's, or cameras to fly through, a
        second apart. Without it, a path is planned that suits the capture. `seconds` plays it in
        that time. The size and the rate are the path file's, or else 1920 × 1080 at 60.
        """
        self._export(
            "video", path=path, camera_path=_keys(camera_path), width=width, height=height, fps=fps,
            seconds=seconds, spp=spp, shutter=shutter, crf=crf, background=background,
            transparent=transparent, exposure=exposure, tone_curve=tone_curve, mode=mode, sky=sky)

    def save_cameras(self, path: PathLike) -> None:
        """Writes the refined cameras as .json or .tum, or as a COLMAP model if it is a folder."""
        self._export("cameras", path=path)

    def save_report(self, path: PathLike) -> None:
        """Writes the command line's JSON report. It scores the model unless `evaluate` just has."""
        self._export("report", path=path)

    def _export(self, kind: str, **settings: object) -> None:
        with self._task(f"writing the {kind}") as task:
            self._model.export(task, kind, **settings)

    def _export_splats(self, kind: str, steps: int | None, seconds: float | None,
                       max_splats: int | None, **settings: object) -> None:
        self._model.check_export(self._task(), kind, **settings)
        facts = self._facts()
        is_current = facts["shows_splats"] or (
            facts["splat_count"] is not None and self._splats_made_at == facts["field_step"])
        try:
            if not is_current:
                self._make_splats(steps=steps, seconds=seconds, max_splats=max_splats,
                                  for_page=kind == "page")
            elif (steps, seconds, max_splats) != (None, None, None):
                self.shows_splats = True
                self._train("fitting splats", None, SLICE_SECONDS, max_splats=max_splats,
                            steps=0 if steps is None and seconds is None else steps,
                            seconds=seconds)
            self._export(kind, **settings)
        finally:
            if self.shows_splats != facts["shows_splats"]:
                self.shows_splats = facts["shows_splats"]


def _keys(path: CameraPath | None) -> object:
    if path is None or isinstance(path, (str, os.PathLike)):
        return path
    return [members_of(camera) for camera in path]
