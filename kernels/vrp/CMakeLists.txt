atoll_kernels(vrp_kernels CUDA cpu.cpp gpu.cu WITHOUT_CUDA cpu.cpp gpu_absent.cpp)

# GCC vectorises with gathers only when it tunes for a processor that has them.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set_source_files_properties(cpu.cpp PROPERTIES COMPILE_OPTIONS -mtune=skylake)
endif()
