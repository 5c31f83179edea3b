atoll_kernels(vrp_kernels CUDA cpu.cpp gpu.cu WITHOUT_CUDA cpu.cpp gpu_absent.cpp PUBLIC_HEADERS rounding.hpp)
