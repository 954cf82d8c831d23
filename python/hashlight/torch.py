"""The hash grid, the network and the path tracer as differentiable functions of PyTorch.

Tensors on a GPU are used where they lie, on PyTorch's current stream. Everything is computed in
float32, and has first derivatives only.
"""
import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from . import parts
from ._camera import Camera

__all__ = ["HashGrid", "NerfNetwork", "render"]


def _plain(tensor: Tensor | None) -> Tensor | None:
    return None if tensor is None else tensor.detach().float().contiguous()


def _array(tensor: Tensor | None) -> Any:
    """What the parts take for a tensor. It shares the memory of a plain one."""
    plain = _plain(tensor)
    return plain if plain is None or plain.is_cuda else plain.numpy()


def _stream(tensor: Tensor) -> Any:
    return torch.cuda.current_stream(tensor.device) if tensor.is_cuda else None


def _empty(shape: Sequence[int], device: Any) -> Tensor:
    return torch.empty(tuple(shape), dtype=torch.float32, device=device)


class _Pass(torch.autograd.Function):
    """A part's forward and backward methods, on tensors that `names` gives the keywords of."""

    @staticmethod
    def forward(ctx: Any, methods: tuple[Any, Any, str], shape: tuple[int, ...],
                names: tuple[str, ...], *tensors: Tensor) -> Tensor:
        ctx.methods, ctx.names = methods, names
        ctx.save_for_backward(*tensors)
        out = _empty(shape, tensors[0].device)
        methods[0](**dict(zip(names, map(_array, tensors))), out=_array(out), stream=_stream(out))
        return out

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_out: Tensor) -> tuple[Tensor | None, ...]:
        _, backward, d_out_name = ctx.methods
        tensors = ctx.saved_tensors
        gradients = [_empty(tensor.shape, tensor.device) if needed else None
                     for tensor, needed in zip(tensors, ctx.needs_input_grad[3:])]
        keywords = {d_out_name: _array(d_out), "stream": _stream(d_out)}
        for name, tensor, gradient in zip(ctx.names, tensors, gradients):
            keywords[name] = _array(tensor)
            keywords["d_" + name] = False if gradient is None else _array(gradient)
        backward(**keywords)
        return None, None, None, *gradients


def _run(methods: tuple[Any, Any, str], row: tuple[int, ...], params: Tensor,
         **inputs: Tensor | None) -> Tensor:
    """Applies a pass to inputs of any batch shape. Each sample gets outputs of the shape `row`."""
    given = {name: tensor for name, tensor in inputs.items() if tensor is not None}
    for name, tensor in given.items():
        if not isinstance(tensor, Tensor):
            raise TypeError(f"{name} must be a tensor, not {type(tensor).__name__}")
        if tensor.device != params.device:
            raise ValueError(f"{name} is on {tensor.device}, but the module on {params.device}")
        if tensor.ndim == 0 or tensor.shape[:-1] != given["points"].shape[:-1]:
            raise ValueError(f"{name} must have a row for each point, not the shape "
                             f"{tuple(tensor.shape)}")
    batch = given["points"].shape[:-1]
    rows = [tensor.reshape(batch.numel(), tensor.shape[-1]) for tensor in given.values()]
    out = _Pass.apply(methods, (batch.numel(), *row), (*given, "params"), *rows, params)
    return out.reshape((*batch, *row))


class _Part(torch.nn.Module):
    """A part whose parameters PyTorch keeps, as `params`."""

    def __init__(self, part: Any) -> None:
        super().__init__()
        self.params = torch.nn.Parameter(torch.tensor(part.params))
        self._part = type(part)(**part.options)

    def _copy(self) -> Any:
        part = type(self._part)(**self._part.options)
        part.params = _array(self.params.cpu())
        return part

    def extra_repr(self) -> str:
        return ", ".join(f"{name}={value}" for name, value in self._part.options.items())


class HashGrid(_Part):
    """A module that starts as a copy of a `hashlight.HashGrid`, or takes that class's keywords."""

    def __init__(self, grid: parts.HashGrid | None = None, /, **keywords: Any) -> None:
        super().__init__(_part_of(parts.HashGrid, grid, keywords))
        self.n_outputs: int = self._part.n_outputs

    def forward(self, points: Tensor) -> Tensor:
        """The features of (..., 3) points of the unit cube, as (..., n_outputs)."""
        return _run((self._part.forward, self._part.backward, "d_features"), (self.n_outputs,),
                    self.params, points=points)

    def table(self, level: int) -> Tensor:
        """A view of a level's part of `params`, as entries × features."""
        place = self._part.level(level)
        entries = self.params.view(-1, self._part.n_features_per_level)
        return entries[place.offset:place.offset + place.entries]

    def to_hashlight(self) -> parts.HashGrid:
        """A copy on the host, which can be put into a testbed."""
        grid: parts.HashGrid = self._copy()
        return grid


class NerfNetwork(_Part):
    """A module that starts as a copy of a `hashlight.NerfNetwork`, or takes its keywords."""

    def __init__(self, network: parts.NerfNetwork | None = None, /, **keywords: Any) -> None:
        super().__init__(_part_of(parts.NerfNetwork, network, keywords))

    def forward(self, points: Tensor, directions: Tensor, extra: Tensor | None = None) -> Tensor:
        """Red, green and blue before their sigmoid, and the log density, as (..., 4)."""
        return _run((self._part.forward, self._part.backward, "d_outputs"), (4,), self.params,
                    points=points, directions=directions, extra=extra)

    def density(self, points: Tensor) -> Tensor:
        """The log densities of (..., 3) points, without running the colour MLP."""
        return _run((self._part.density, self._part.density_backward, "d_log_densities"), (),
                    self.params, points=points)

    def to_hashlight(self) -> parts.NerfNetwork:
        """A copy on the host, which can be put into a testbed."""
        network: parts.NerfNetwork = self._copy()
        return network


def _part_of(kind: type, part: object, keywords: dict[str, Any]) -> Any:
    if part is None:
        return kind(**keywords)
    if keywords or not isinstance(part, kind):
        raise TypeError(f"give either a hashlight.{kind.__name__} or its keywords")
    return part


# What a tensor of `render` stands for: a keyword, and the index of a texture or a material.
_Key = tuple[str, int]
_MATERIAL_VALUES = parts.MaterialGradient._fields
_VERTEX_VALUES = parts.GeometryGradient._fields


def _image(tracer: parts.PathTracer, tensor: Tensor) -> Any:
    """An image as the tracer takes it: on the GPU, that is RGBA at an aligned address."""
    if tracer.device == "cpu" or not tensor.is_cuda:
        return _array(tensor.cpu())
    if tensor.shape[-1:] == (3,):
        tensor = torch.nn.functional.pad(tensor, (0, 1), value=1.0)
    array = _array(tensor)
    return array if array.data_ptr() % 16 == 0 else array.clone()


def _set_scene(tracer: parts.PathTracer, values: Mapping[_Key, Tensor]) -> None:
    for (name, index), tensor in values.items():
        if name == "textures":
            tracer.set_texture(index, _image(tracer, tensor))
            continue
        value = _array(tensor.cpu())
        if name == "environment":
            tracer.set_environment(value)
        elif name in _VERTEX_VALUES:
            tracer.move_vertices(**{name: value})
        elif name in _MATERIAL_VALUES:
            change = {name: value.squeeze().tolist()}
            tracer.set_material(index, dataclasses.replace(tracer.materials[index], **change))
        elif tracer.medium is None:
            raise ValueError(f"{name} needs a medium; call set_medium first")
        else:
            tracer.set_medium(tracer.medium._replace(**{name: value.copy()}))


def _gradient_of(key: _Key, tensor: Tensor, looks: Any, shape: Any) -> Tensor:
    """A tensor's share of the results of `backward` and `geometry`."""
    name, index = key
    if name in _MATERIAL_VALUES:
        found = getattr(looks.materials[index], name)
    else:
        found = getattr(shape if name in _VERTEX_VALUES else looks, name)
    found = found[index] if name == "textures" else found
    on_gpu = isinstance(found, parts.GpuArray)
    gradient = torch.from_dlpack(found) if on_gpu else torch.as_tensor(found)
    if name in ("textures", "environment"):
        gradient = gradient[..., :tensor.shape[2] if tensor.ndim == 3 else 3]
    # One number may have stood for three channels.
    gradient = gradient.sum() if tensor.numel() == 1 else gradient
    return gradient.reshape(tensor.shape).to(tensor.device)


class _Render(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, tracer: parts.PathTracer, camera: Camera, options: dict[str, Any],
                backward_options: dict[str, Any], keys: tuple[_Key, ...],
                *tensors: Tensor) -> Tensor:
        ctx.tracer, ctx.camera, ctx.options, ctx.keys = tracer, camera, backward_options, keys
        ctx.save_for_backward(*tensors)
        _set_scene(tracer, dict(zip(keys, tensors)))
        if tracer.device == "cpu":
            return torch.from_numpy(tracer.forward(camera, **options))
        out = _empty((camera.height, camera.width, 4), tracer.device)
        return tracer.forward(camera, out=out, **options)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_picture: Tensor) -> tuple[Tensor | None, ...]:
        values = dict(zip(ctx.keys, ctx.saved_tensors))
        needed = [key for key, wanted in zip(ctx.keys, ctx.needs_input_grad[5:]) if wanted]
        _set_scene(ctx.tracer, values)  # Another picture may have changed it.
        pixels = _image(ctx.tracer, d_picture)
        looks = shape = None
        if any(name not in _VERTEX_VALUES for name, _ in needed):
            looks = ctx.tracer.backward(ctx.camera, pixels, **ctx.options)
        if any(name in _VERTEX_VALUES for name, _ in needed):
            shape = ctx.tracer.geometry(ctx.camera, pixels, **ctx.options)
        gradients = [_gradient_of(key, tensor, looks, shape) if key in needed else None
                     for key, tensor in values.items()]
        return None, None, None, None, None, *gradients


def render(tracer: parts.PathTracer, camera: Camera, *,
           textures: Mapping[int, Tensor] | None = None,
           materials: Mapping[int, Mapping[str, Tensor]] | None = None,
           environment: Tensor | None = None, absorption: Tensor | None = None,
           scattering: Tensor | None = None, positions: Tensor | None = None,
           normals: Tensor | None = None, backward_seed: int | None = None,
           **options: Any) -> Tensor:
    """Puts the tensors into the tracer's scene, and renders height × width × RGBA on its device.

    `textures` maps indices to images. `materials` maps indices to some of "albedo", "emission",
    "roughness" and "metalness". The vertices have gradients only with `bounces=1`. The options are
    those of `hashlight.TraceOptions`. Unless `backward_seed` is given, the backward pass draws
    other paths than the picture, which keeps the gradient of a squared error unbiased.
    """
    named = dict(environment=environment, absorption=absorption, scattering=scattering,
                 positions=positions, normals=normals)
    values = {(name, 0): tensor for name, tensor in named.items() if tensor is not None}
    values |= {("textures", index): tensor for index, tensor in (textures or {}).items()}
    for index, material in (materials or {}).items():
        if not material.keys() <= set(_MATERIAL_VALUES):
            raise ValueError(f"of a material, only {', '.join(_MATERIAL_VALUES)} have gradients")
        values |= {(name, index): tensor for name, tensor in material.items()}

    checked = parts.TraceOptions(**options)
    for (name, _), tensor in values.items():
        if not isinstance(tensor, Tensor):
            raise TypeError(f"{name} must be given as a tensor, not {type(tensor).__name__}")
        learns = tensor.requires_grad and torch.is_grad_enabled()
        if name in _VERTEX_VALUES and learns and checked.bounces != 1:
            raise ValueError(f"{name} have gradients only under direct light; pass bounces=1")
    seed = checked.seed ^ 0x9E3779B9 if backward_seed is None else backward_seed
    return _Render.apply(tracer, camera, options, options | {"seed": seed}, tuple(values),
                         *values.values())
