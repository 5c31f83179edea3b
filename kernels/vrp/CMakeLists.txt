atoll_kernels(vrp_kernels CUDA cpu.cpp gpu.cu WITHOUT_CUDA cpu.cpp gpu_absent.cpp PUBLIC_HEADERS rounding.hpp)
atoll_kernels(vrp_rich_kernels CUDA rich/cpu.cpp rich/gpu.cu WITHOUT_CUDA rich/cpu.cpp rich/gpu_absent.cpp)

# An annealer that lies in local memory runs at under half the speed, and gives no other sign. Older GPUs spill a little.
if(ATOLL_WERROR AND CMAKE_CUDA_ARCHITECTURES STREQUAL 90)
  set_source_files_properties(gpu.cu PROPERTIES COMPILE_OPTIONS -Xptxas=--warn-on-local-memory-usage)
endif()
