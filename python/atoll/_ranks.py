"""An mpi4py communicator, as the extension module uses it."""

import sys
import time
from typing import Any

from ._errors import portable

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
        errors: list[BaseException | None] = self.meet(None if own is None else portable(own))
        return own if own is not None else next((error for error in errors if error is not None), None)
