"""Shares a batch of tours among MPI ranks: mpirun --bind-to none -np 4 python shared_batch.py"""

import os

import numpy as np
from mpi4py import MPI

import atoll

world = MPI.COMM_WORLD
node = world.Split_type(MPI.COMM_TYPE_SHARED)
instances = np.random.default_rng(1).random((200, 50, 2))

# Each call would otherwise take all of the node's cores. On GPUs, add gpus=[node.rank].
threads = max(1, len(os.sched_getaffinity(0)) // node.size)
mine = atoll.solve_tsp_batch(np.array_split(instances, world.size)[world.rank], threads=threads)

parts = world.gather(mine.lengths)
if parts is not None:
    print(f"mean length {np.concatenate(parts).mean():.6f}")
