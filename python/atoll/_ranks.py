"""An mpi4py communicator, as the extension module uses it."""

import pickle
import sys
import time
from typing import Any

_POLL_SECONDS = 0.0002
# A function runs on a second thread, from which this one must get the GIL several times a round.
_SWITCH_SECONDS = 0.0002


class Ranks:
    """A context manager. Atoll's messages go over a duplicate, so they never meet the caller's."""

    def __init__(self, comm: Any) -> None:
        from mpi4py import MPI

        if not isinstance(comm, MPI.Intracomm):
            raise TypeError(f"comm must be an mpi4py communicator, not {type(comm).__name__}")
        self.comm = comm.Dup()
        self.rank: int = comm.rank
        self.size: int = comm.size
        on_node = self.comm.Split_type(MPI.COMM_TYPE_SHARED)
        self.node: int = on_node.allreduce(self.rank, MPI.MIN)
        on_node.Free()
        self._switch_seconds = sys.getswitchinterval()

    def __enter__(self) -> "Ranks":
        sys.setswitchinterval(_SWITCH_SECONDS)
        return self

    def __exit__(self, *_: object) -> None:
        sys.setswitchinterval(self._switch_seconds)
        self.comm.Free()

    def meet(self, value: Any) -> list[Any]:
        """Every rank's value. It sleeps until all have come."""
        request = self.comm.Ibarrier()
        while not request.Test():
            time.sleep(_POLL_SECONDS)
        return list(self.comm.allgather(value))

    def first_error(self, own: BaseException | None) -> BaseException | None:
        """This rank's exception, or else a copy of the lowest rank's that has one."""
        others = [error for error in self.meet(own and _pickled(own)) if error]
        if own is not None or not others:
            return own
        error: BaseException = pickle.loads(others[0])
        return error


def _pickled(error: BaseException) -> bytes:
    try:
        pickle.loads(pickled := pickle.dumps(error))
    except Exception:
        return pickle.dumps(RuntimeError(f"on another rank: {error!r}"))
    return pickled
