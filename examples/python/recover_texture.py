"""Recovers a floor's texture from pictures of it, by gradient descent through the path tracer.

It first checks the gradient against finite differences. It fails if those disagree, or if the
texture is not recovered.
"""
import argparse
import sys

import numpy as np
import torch

import hashlight
import hashlight.torch


def corner(side: int) -> hashlight.MeshScene:
    """A textured floor, and behind it a red wall that throws light back onto it."""
    floor = [[-1, 1, 0], [1, 1, 0], [-1, -1, 0], [1, -1, 0]]
    wall = [[-1, 1, 1], [1, 1, 1], [-1, 1, 0], [1, 1, 0]]
    return hashlight.MeshScene(
        floor + wall, faces=[[0, 2, 1], [1, 2, 3], [4, 6, 5], [5, 6, 7]],
        uvs=2 * [[0, 0], [1, 0], [0, 1], [1, 1]], face_materials=[0, 0, 1, 1],
        materials=[hashlight.Material(albedo_texture=hashlight.TextureUse(0, "clamp", "clamp")),
                   hashlight.Material(albedo=(0.8, 0.2, 0.2))],
        textures=[np.ones((side, side, 3))])


def camera_above(pixels: int) -> hashlight.Camera:
    pose = np.eye(4)
    pose[2, 3] = 3
    return hashlight.Camera(width=pixels, height=pixels, fx=1.4 * pixels, pose=pose)


def pattern(side: int) -> torch.Tensor:
    """A chequerboard in green, between ramps in red and blue."""
    rows, columns = torch.meshgrid(torch.arange(side), torch.arange(side), indexing="ij")
    squares = (rows * 8 // side + columns * 8 // side) % 2
    return 0.15 + 0.7 * torch.stack([columns / side, squares, rows / side], dim=-1)


def gradient_error(tracer: hashlight.PathTracer, camera: hashlight.Camera,
                   texture: torch.Tensor) -> float:
    """The largest relative gap to central differences, along some random directions."""
    weights = torch.rand(camera.height, camera.width, 4, device=tracer.device)

    def loss(values: torch.Tensor) -> torch.Tensor:
        # With one seed throughout, the loss is a smooth function of the texture.
        picture = hashlight.torch.render(tracer, camera, textures={0: values}, samples_per_pixel=4,
                                         seed=1, backward_seed=1)
        return (picture.double() * weights).sum()

    leaf = texture.clone().requires_grad_()
    loss(leaf).backward()
    errors = []
    for _ in range(4):
        # Some texels move, and all of them upwards, so that their effects do not cancel.
        step = 0.02 * (torch.rand_like(texture) < 0.1)
        slope = (loss(texture + step) - loss(texture - step)) / 2
        errors.append(abs(float((leaf.grad * step).sum() / slope) - 1))
    return max(errors)


def recover(tracer: hashlight.PathTracer, camera: hashlight.Camera, photo: torch.Tensor,
            start: torch.Tensor, steps: int) -> torch.Tensor:
    texture = start.clone().requires_grad_()
    optimizer = torch.optim.Adam([texture], lr=0.05)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, steps)
    for step in range(steps):
        picture = hashlight.torch.render(tracer, camera, textures={0: texture}, samples_per_pixel=4,
                                         seed=step + 1)
        optimizer.zero_grad()
        (picture - photo).square().mean().backward()
        optimizer.step()
        schedule.step()
        with torch.no_grad():
            texture.clamp_(0, 1)
    return texture.detach()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=["cuda", "cpu"],
                        default="cuda" if torch.cuda.is_available() else "cpu")
    parser.add_argument("--steps", type=int, default=100)
    arguments = parser.parse_args()
    torch.manual_seed(0)

    side = 128 if arguments.device == "cuda" else 8
    tracer = hashlight.PathTracer(corner(side), environment=1.0, backend=arguments.device)
    camera = camera_above(4 * side)
    truth = pattern(side).to(tracer.device)
    grey = torch.full_like(truth, 0.5)

    gap = gradient_error(tracer, camera, truth)
    print(f"On {tracer.device}, the gradient is within {gap:.1e} of finite differences.")
    photo = hashlight.torch.render(tracer, camera, textures={0: truth}, samples_per_pixel=256)
    found = recover(tracer, camera, photo, grey, arguments.steps)
    before, after = (float((texture - truth).abs().mean()) for texture in (grey, found))
    print(f"The mean error of {side}x{side} texels fell from {before:.3f} to {after:.3f}.")
    if gap > 0.01 or after > 0.02:
        return 1
    print("The texture is recovered.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
