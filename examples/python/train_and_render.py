"""Trains on a capture, the demo by default, and prints its score as it learns.

usage: python train_and_render.py [SCENE [SECONDS [DOWNSCALE]]]
"""
import sys

import numpy as np

import hashlight


def main(path: str = str(hashlight.DEMO), seconds: str = "10", downscale: str = "2") -> None:
    scene = hashlight.open_scene(path, downscale=int(downscale), holdout=8)
    testbed = hashlight.Testbed(scene)

    def report(stats: hashlight.TrainingStats) -> None:
        print(f"step {stats.step}: {testbed.evaluate().psnr:.2f} dB")

    testbed.train(seconds=float(seconds), callback=report, every=float(seconds) / 2)

    camera = scene.frames[-1].camera
    np.savez("view.npz", color=testbed.render(camera), depth=testbed.render_depth(camera))
    testbed.save("model.hlight")
    print(f"wrote view.npz and model.hlight from {testbed}")


if __name__ == "__main__":
    main(*sys.argv[1:])
