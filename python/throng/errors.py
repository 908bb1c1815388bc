"""The exceptions and the warning that Throng raises."""


class Error(Exception):
    """The base of Throng's own exceptions."""


class SceneError(Error, ValueError):
    """A scene cannot be read, or fails its checks. The message has a line for each problem."""


class Refusal(Error, ValueError):
    """An intervention, an order or a snapshot does not fit the run, which is left as it was."""


class FileError(Error, OSError):
    """A file cannot be imported or written, or the `throng` program cannot show it."""


class InternalError(Error, RuntimeError):
    """A bug in Throng. A simulation that meets one is of no use until a snapshot is restored."""


class SceneWarning(UserWarning):
    """Something is doubtful about a scene, though it runs."""
