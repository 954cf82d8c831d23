"""The demo scene: `diorama` is the model, made of `solids` and `materials`; `tracer` draws it."""
