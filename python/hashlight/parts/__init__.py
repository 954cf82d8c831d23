"""The parts of Hashlight that are useful on their own. The package exports them."""
from .._parts import GpuArray
from .hash_grid import HashGrid, HashGridGradients, HashGridLevel
from .lattice import Lattice, PairLists
from .mesh_scene import Material, MeshScene, TextureUse, load_environment, open_mesh
from .models import NetworkInputs, network_inputs
from .nerf_network import NerfNetwork, NetworkGradients
from .path_tracer import (GeometryGradient, MaterialGradient, Medium, PathTracer, SceneGradient,
                          TraceOptions)

__all__ = [
    "GeometryGradient", "GpuArray", "HashGrid", "HashGridGradients", "HashGridLevel", "Lattice",
    "Material", "MaterialGradient", "Medium", "MeshScene", "NerfNetwork", "NetworkGradients",
    "NetworkInputs", "PairLists", "PathTracer", "SceneGradient", "TextureUse", "TraceOptions",
    "load_environment", "network_inputs", "open_mesh",
]
