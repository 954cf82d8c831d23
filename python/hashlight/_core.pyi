__version__: str


class Error(RuntimeError):
    ...
