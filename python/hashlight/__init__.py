"""Turns photos into neural radiance fields, Gaussian splats, meshes and relightable assets.

    scene = hashlight.open_scene("scenes/garden", holdout=8)
    testbed = hashlight.Testbed(scene)
    testbed.train(seconds=10)
    picture = testbed.render(scene.frames[0].camera)
    testbed.save_page("garden.html")
"""
from ._camera import Camera as Camera
from ._core import __version__ as __version__
from ._errors import Error as Error, HashlightWarning as HashlightWarning
from ._gpu import gpu_count as gpu_count, use_gpu as use_gpu
from ._live import LiveView as LiveView
from ._scene import DEMO as DEMO, Frame as Frame, Scene as Scene, open_scene as open_scene
from ._testbed import Testbed as Testbed
from ._types import Box as Box, Evaluation as Evaluation, Score as Score
from ._types import TrainingStats as TrainingStats
from .parts import *
