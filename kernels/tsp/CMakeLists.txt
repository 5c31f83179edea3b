atoll_kernels(tsp_kernels
  CUDA batch/gpu_run_pool.cu batch/lockstep_pool.cu eax/gpu_replica.cu tour_kernels.cu
  WITHOUT_CUDA absent.cpp
  PUBLIC_HEADERS metric.hpp)
