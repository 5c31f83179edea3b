atoll_kernels(gpu CUDA gpu.cu WITHOUT_CUDA gpu_absent.cpp PUBLIC_HEADERS check.cuh gpu.hpp metric.hpp portable.hpp)
