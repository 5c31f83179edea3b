atoll_kernels(atoll_library_kernels CUDA draw.cu WITHOUT_CUDA draw_absent.cpp)
