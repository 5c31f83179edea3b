atoll_kernels(atoll_gpu CUDA gpu.cu WITHOUT_CUDA gpu_absent.cpp)
