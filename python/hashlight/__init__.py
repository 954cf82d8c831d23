"""Turns photos into neural radiance fields, Gaussian splats, meshes and relightable assets."""
from ._core import Error as Error, __version__ as __version__
from ._parts import *
