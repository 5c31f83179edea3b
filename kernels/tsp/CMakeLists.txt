atoll_kernels(atoll_tsp_kernels
  CUDA batch/gpu_run_pool.cu batch/lockstep_pool.cu eax/gpu_replica.cu tour_kernels.cu
  WITHOUT_CUDA absent.cpp)
target_link_libraries(atoll_tsp_kernels PUBLIC atoll_gpu)
