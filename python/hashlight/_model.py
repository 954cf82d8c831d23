"""A testbed's model: opening it, training it, looking at it and editing it."""
from __future__ import annotations

import json
import os
import threading
from contextlib import contextmanager
from typing import Any, Callable, Iterator, Literal, Mapping

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._camera import Camera, members_of
from ._errors import Error
from ._live import LiveView
from ._scene import Scene, core_of, open_scene
from ._task import Task
from ._types import Box, Color, Evaluation, PathLike, RenderMode, Score, ToneCurve, TrainingStats

Callback = Callable[[TrainingStats], object]

SLICE_SECONDS = 0.25
"""A GPU runs dry once in this time, while Python hears Ctrl+C and updates the progress bar."""


class Model:
    """All of `Testbed` but the files that it writes."""

    scene: Scene | None
    """The photos that it trains on."""
    progress: bool
    """Whether calls that take time show their progress on stderr."""

    def __init__(
            self, scene: Scene | PathLike | None = None, snapshot: PathLike | None = None, *,
            backend: Literal["auto", "cuda", "cpu"] = "auto", device: int | None = None,
            network: PathLike | None = None, config: Mapping[str, object] | None = None,
            seed: int = 1337, max_device_mib: float | None = None, progress: bool = True) -> None:
        self.progress = progress
        if device is not None:
            if backend == "cpu":
                raise ValueError('device chooses a GPU; leave it out with backend="cpu"')
            _core.use_gpu(device=device)
            backend = "cuda" if backend == "auto" else backend
        with self._task("opening") as task:
            if isinstance(scene, (str, os.PathLike)):
                if snapshot is None and _core.holds_model(task, path=scene):
                    scene, snapshot = None, scene
                else:
                    scene = open_scene(scene, progress=progress)
            if scene is None and snapshot is None:
                raise TypeError("a testbed needs a scene, a snapshot or both")
            self._model = _core.Model(
                task, core_of(scene), _overrides(config or {}), snapshot=snapshot, backend=backend,
                network=network, seed=seed, max_device_mib=max_device_mib)
        self.scene = scene
        self._training = threading.Lock()
        self._known = self._facts()
        self._splats_made_at: int | None = self._known["field_step"]

    def train(self, steps: int | None = None, seconds: float | None = None, *,
              callback: Callback | None = None, every: float = SLICE_SECONDS) -> TrainingStats:
        """Trains what is shown for that many more steps or seconds, whichever end first.

        The default is the command line's: for a field, 10 s on a GPU and 60 s on the CPU. The
        schedules fit the budget, so one long call does better than many short ones.

        `callback` gets the `TrainingStats` about `every` seconds of training, and at the end. 0 is
        after each step, unless there is a live view. It may render, score and save, and it stops
        training by returning False. Ctrl+C or an exception in it leaves the model usable.
        """
        return self._train("training", callback, every, steps=steps, seconds=seconds)

    def make_splats(self, steps: int | None = None, seconds: float | None = None, *,
                    max_splats: int | None = None, callback: Callback | None = None,
                    every: float = SLICE_SECONDS) -> TrainingStats:
        """Places Gaussian splats on the trained field, shows them, and fits them as `train` does.

        The default is 20 s on a GPU and 120 s on the CPU. Without `steps`, the fit ends sooner if
        more would overfit the photos. They replace any earlier splats.
        """
        return self._make_splats(callback, every, steps=steps, seconds=seconds,
                                 max_splats=max_splats)

    def render(
            self, camera: Camera | None = None, *, background: Color | None = None,
            spp: int | None = None, exposure: float = 0, tone_curve: ToneCurve = "none",
            aperture: float = 0, focus_distance: float = 1, mode: RenderMode = "color",
            sky: bool = True, step_scale: float = 1, min_transmittance: float = 1e-4,
            refined: bool = True) -> NDArray[np.float32]:
        """Returns height × width × RGBA, in sRGB from 0 to 1, premultiplied by alpha.

        So its RGB is the picture over black. A `background` colour makes it opaque.

        The camera is `home_view` by default. It is in the dataset's frame, and takes the
        corrections that training has learnt. Unless `refined`, it is used as it is, in the frame
        that `level` and `scale` have made.

        `spp` spreads that many samples over each pixel. Without it, the picture is as `evaluate`
        scores it. The other keywords are the command line's flags for rendering.
        """
        with self._task("rendering") as task:
            return self._model.render(
                task, **self._view(camera, refined), background=background, spp=spp,
                exposure=exposure, tone_curve=tone_curve, aperture=aperture,
                focus_distance=focus_distance, mode=mode, sky=sky, step_scale=step_scale,
                min_transmittance=min_transmittance)

    def render_depth(self, camera: Camera | None = None, *,
                     refined: bool = True) -> NDArray[np.float32]:
        """Returns height × width distances along the camera's axis, and 0 where nothing is met.

        For a fisheye or a panorama they are along the ray.
        """
        with self._task("rendering") as task:
            return self._model.render_depth(task, **self._view(camera, refined))

    def render_normals(self, camera: Camera | None = None, *,
                       refined: bool = True) -> NDArray[np.float32]:
        """Returns height × width × 3 unit normals in world axes, and 0 where nothing is met."""
        with self._task("rendering") as task:
            return self._model.render_normals(task, **self._view(camera, refined))

    def evaluate(self, scene: Scene | None = None, *, background: Color = (0, 0, 0),
                 spp: int | None = None) -> Evaluation:
        """Scores the held-out photos of its own scene, or of another one in the same frame.

        If that other scene has none, all of its photos count. Photos that the model has trained on
        are never scored, and `Error` is raised if none remains.
        """
        with self._task("scoring") as task:
            found = self._model.evaluate(task, core_of(scene), background=background, spp=spp)
        views = {name: Score(**score) for name, score in found["views"]}
        return Evaluation(**found["mean"], views=views, verified=found["verified"])

    def serve(self, port: int | None = None, host: str = "127.0.0.1", *,
              background: Color = (0, 0, 0)) -> LiveView:
        """Starts the live view, in place of an earlier one, and returns at once.

        It follows `train` and every edit, and its controls act on this model. The default port is
        8420, or a free one if that is taken. Port 0 takes a free one.
        """
        with self._not_training(), self._task("serving") as task:
            url = self._model.serve(task, port=port, host=host, background=background)
        return LiveView(self._model, url)

    def configure(self, changes: Mapping[str, object]) -> None:
        """Changes the field's config, as in {"optimizer.learning_rate": 0.005}.

        An edited copy of `config` serves too.
        """
        overrides = _overrides(changes)
        if changes.keys() == (config := self.config or {}).keys():
            # A single key is always set, since that also switches its schedule off.
            unchanged = set(_overrides(config))
            overrides = [override for override in overrides if override not in unchanged]
        self._model.configure(self._task(), overrides)

    def remove_floaters(self) -> None:
        """Erases the fog and the specks that few photos see."""
        with self._task("removing floaters") as task:
            self._model.remove_floaters(task)

    def level(self) -> None:
        """Puts the ground at z = 0, with +z up and the origin under the subject."""
        with self._task("finding the ground") as task:
            self._model.level(task)

    def light(self, environment: PathLike | Color | float | None = None, *,
              show: bool | None = None, bounces: int | None = None) -> None:
        """Lights a mesh with an .hdr or .exr map, or with uniform linear radiance.

        `show` draws that behind the mesh, and `bounces` is how often light may scatter.
        """
        kind = "map" if isinstance(environment, (str, os.PathLike)) else "environment"
        given = np.full(3, environment) if isinstance(environment, (int, float)) else environment
        self._model.light(self._task(), show=show, bounces=bounces, **{kind: given})

    @property
    def backend(self) -> str:
        """Either "cuda" or "cpu"."""
        return str(self._known["backend"])

    @property
    def device_name(self) -> str:
        """Such as "NVIDIA H100 80GB HBM3"."""
        return str(self._known["device_name"])

    @property
    def stats(self) -> TrainingStats:
        """Of what is shown."""
        return TrainingStats(**self._facts()["stats"])

    @property
    def config(self) -> dict[str, Any] | None:
        """A copy of the field's whole config. A file of splats or a mesh has none.

        Written as JSON, it is a config file, which `network` takes.
        """
        text = self._facts()["config"]
        return None if text is None else dict(json.loads(text))

    @property
    def home_view(self) -> Camera:
        """A camera to start from, which a model without a scene has too."""
        return Camera(**self._facts()["home"])

    @property
    def bounds(self) -> Box:
        """A box that holds the model."""
        return Box(**self._facts()["bounds"])

    @property
    def crop(self) -> Box | None:
        """Pictures and exports show only what is inside it. Training ignores it."""
        box = self._facts()["crop"]
        return None if box is None else Box(**box)

    @crop.setter
    def crop(self, box: Box | None) -> None:
        if box is not None and not isinstance(box, Box):
            raise TypeError(f"crop must be a hashlight.Box or None, not {type(box).__name__}")
        self._model.set_crop(self._task(), None if box is None else vars(box))

    @property
    def scale(self) -> float:
        """How long a unit of the dataset is in depths, boxes and exports."""
        return float(self._facts()["scale"])

    @scale.setter
    def scale(self, scale: float) -> None:
        self._model.set_scale(self._task(), scale=scale)

    @property
    def n_splats(self) -> int:
        """0 for a model without splats."""
        return self._facts()["splat_count"] or 0

    @property
    def shows_splats(self) -> bool:
        """Whether the splats or their field are rendered, scored and trained."""
        return bool(self._facts()["shows_splats"])

    @shows_splats.setter
    def shows_splats(self, shown: bool) -> None:
        with self._not_training():
            self._model.show_splats(self._task(), shows_splats=shown)
        self._facts()

    def __repr__(self) -> str:
        facts = self._known  # Asking the model would wait for another thread's export.
        kind = (f"{facts['splat_count']} splats" if facts["shows_splats"]
                else "a field" if facts["config"] else "a mesh")
        step = f" at step {facts['stats']['step']}" if kind != "a mesh" else ""
        return f"<{type(self).__name__} {facts['name']!r}: {kind}{step}, on {self.device_name}>"

    def _task(self, title: str = "waiting") -> Task:
        return Task(title, self.progress)

    def _facts(self) -> dict[str, Any]:
        with self._task() as task:
            self._known = self._model.describe(task)
        return self._known

    def _view(self, camera: Camera | None, refined: bool) -> dict[str, Any]:
        if camera is None:
            camera, refined = self.home_view, True
        return dict(camera=members_of(camera), refined=refined)

    @contextmanager
    def _not_training(self) -> Iterator[None]:
        """For what would take the budget away from a call of `train` that is under way."""
        if self._training.locked():
            raise Error("the model is training; do this once train has returned")
        with self._training:
            yield

    def _make_splats(self, callback: Callback | None = None, every: float = SLICE_SECONDS,
                     **settings: object) -> TrainingStats:
        facts = self._facts()
        if facts["field_step"] == 0:
            raise Error(f"{facts['name']}: splats start from the field; train that first")
        self._splats_made_at = None  # An export does not settle for splats that were cut short.
        stats = self._train("fitting splats", callback, every, new_splats=True, **settings)
        self._splats_made_at = facts["field_step"]
        return stats

    def _train(self, title: str, callback: Callback | None, every: float,
               **settings: object) -> TrainingStats:
        if callback is not None and not callable(callback):
            raise TypeError(f"callback must be callable, not {type(callback).__name__}")
        if not every >= 0:
            raise ValueError(f"every must be 0 or more seconds, not {every}")
        with self._not_training(), self._task(title) as task:
            try:
                remains = self._model.start_training(task, **settings)
                stats = told = self.stats
                while remains:
                    remains, members = self._model.train(task, min(every, SLICE_SECONDS))
                    stats = TrainingStats(**members)
                    task.update(stats.progress, f"step {stats.step}, loss {stats.loss:.5f}")
                    is_due = stats.step != told.step and stats.seconds - told.seconds >= 0.9 * every
                    if callback and (is_due or not remains):
                        told = stats
                        answer = callback(stats)
                        if answer is False or answer is np.False_:
                            break
            finally:
                self._model.stop_training(task)
                self._facts()
        return stats


def _overrides(changes: Mapping[str, object]) -> list[str]:
    """In the form of the command line's --set. Keys may be nested, as in a config file."""
    if not isinstance(changes, Mapping):
        raise TypeError(f"a config must be a dict, not {type(changes).__name__}")
    overrides = []
    for key, value in changes.items():
        if isinstance(value, Mapping):
            # The optimizer's chain is one block to an override.
            block = "" if key == "nested" else f"{key}."
            overrides += [block + inner for inner in _overrides(value)]
        else:
            overrides.append(f"{key}={json.dumps(np.asarray(value).tolist())}")
    return overrides
