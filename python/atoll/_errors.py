"""Exceptions on their way to another process."""

import pickle
from typing import Any


def portable(error: BaseException) -> Any:
    """Something that unpickles as the exception or, if its class has no name to go by, as a RuntimeError."""
    for candidate in error, _Rebuilt(error):
        try:
            pickle.loads(pickle.dumps(candidate))
        except Exception:
            continue
        return candidate
    return RuntimeError(f"in another process: {error!r}")


class _Rebuilt:
    """Pickle would call the class with its `args`, which need not be what its constructor takes."""

    def __init__(self, error: BaseException) -> None:
        self._error = error

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild, (type(self._error), self._error.args), vars(self._error)


def _rebuild(kind: type[BaseException], args: tuple[Any, ...]) -> BaseException:
    return kind.__new__(kind, *args)
