atoll_kernels(atoll_custom_kernels CUDA draw.cu WITHOUT_CUDA draw_absent.cpp)
