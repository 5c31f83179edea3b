atoll_kernels(custom_kernels CUDA draw.cu WITHOUT_CUDA draw_absent.cpp PUBLIC_HEADERS score.hpp)
