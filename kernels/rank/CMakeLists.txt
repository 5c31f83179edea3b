atoll_kernels(rank_kernels CUDA formula.cu gpu_kernels.cu portable.cu WITHOUT_CUDA gpu_absent.cpp)
target_sources(atoll_rank_kernels PRIVATE cpu_dispatch.cpp)

function(atoll_rank_cpu_kernel instructions)
  add_library(atoll_rank_${instructions} OBJECT cpu_formula_kernel.cpp cpu_kernel.cpp)
  target_compile_definitions(atoll_rank_${instructions} PRIVATE
    ATOLL_CPU_KERNEL=score_with_${instructions} ATOLL_CPU_FORMULA_KERNEL=score_formula_with_${instructions})
  target_compile_options(atoll_rank_${instructions} PRIVATE ${ARGN})
  target_link_libraries(atoll_rank_${instructions} PRIVATE atoll_options)
  atoll_add_to_library(atoll_rank_${instructions})
endfunction()

# The baseline comes first, so that the linker prefers its copy of any function that was not inlined.
atoll_rank_cpu_kernel(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  atoll_rank_cpu_kernel(avx2 -mavx2 -mfma)
  atoll_rank_cpu_kernel(avx512 -mavx512f)
endif()

# Only the sm_90a target has wgmma.
if(ATOLL_HAS_CUDA AND CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.3)
  add_library(atoll_rank_hopper OBJECT hopper.cu)
  set_target_properties(atoll_rank_hopper PROPERTIES CUDA_ARCHITECTURES OFF)
  target_compile_options(atoll_rank_hopper PRIVATE -gencode=arch=compute_90a,code=sm_90a)
  target_link_libraries(atoll_rank_hopper PRIVATE atoll_options)
  atoll_add_to_library(atoll_rank_hopper)
  target_compile_definitions(atoll_rank_kernels PRIVATE ATOLL_HOPPER)
endif()
