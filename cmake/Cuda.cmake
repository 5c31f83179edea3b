# Finds nvcc and sets ATOLL_HAS_CUDA.

# Sets `result` to the reason why the build cannot use CUDA, or else to nothing.
function(atoll_check_nvcc nvcc result)
  set(oldest 12.0)
  execute_process(COMMAND ${nvcc} --version OUTPUT_VARIABLE banner ERROR_QUIET)
  if(banner MATCHES "release ([0-9.]+)" AND CMAKE_MATCH_1 VERSION_LESS oldest)
    set(${result} "${nvcc} is of CUDA ${CMAKE_MATCH_1}, and Atoll needs ${oldest} or later." PARENT_SCOPE)
  elseif(NOT CMAKE_CUDA_COMPILER)
    # check_language() keeps the compiler's words to itself.
    set(host $ENV{CUDAHOSTCXX} ${CMAKE_CUDA_HOST_COMPILER})
    list(TRANSFORM host PREPEND -ccbin=)
    file(WRITE ${CMAKE_BINARY_DIR}/CMakeFiles/nvcc_check.cu "int main() {}\n")
    execute_process(COMMAND ${nvcc} ${host} nvcc_check.cu -o nvcc_check
      WORKING_DIRECTORY ${CMAKE_BINARY_DIR}/CMakeFiles OUTPUT_VARIABLE words ERROR_VARIABLE words)
    set(${result} "${nvcc} does not work:\n${words}\nIf it rejects the host compiler, name another in CUDAHOSTCXX."
      PARENT_SCOPE)
  endif()
endfunction()

set(ATOLL_HAS_CUDA OFF)
if(ATOLL_CUDA AND NOT ATOLL_LOCAL_GPUS STREQUAL "none")
  include(CheckLanguage)
  if(NOT CMAKE_CUDA_COMPILER)
    unset(CMAKE_CUDA_COMPILER CACHE)  # or it would not look again
  endif()
  check_language(CUDA)
  find_program(atoll_nvcc NAMES ${CMAKE_CUDA_COMPILER} $ENV{CUDACXX} nvcc NO_CACHE)
  if(atoll_nvcc)
    atoll_check_nvcc(${atoll_nvcc} atoll_nvcc_fault)
  endif()
  if(CMAKE_CUDA_COMPILER AND NOT atoll_nvcc_fault)
    set(ATOLL_HAS_CUDA ON)
  elseif(atoll_nvcc_fault AND ATOLL_CUDA STREQUAL "AUTO")
    message(WARNING "This build will not use GPUs. ${atoll_nvcc_fault}")
  elseif(atoll_nvcc_fault)
    message(FATAL_ERROR "ATOLL_CUDA is ON, but ${atoll_nvcc_fault}")
  elseif(NOT ATOLL_CUDA STREQUAL "AUTO")
    message(FATAL_ERROR "ATOLL_CUDA is ON but no nvcc was found. Put it on PATH or set CUDACXX.")
  endif()
endif()
if(NOT ATOLL_HAS_CUDA)
  message(STATUS "Building without CUDA: Atoll will run on CPUs only")
  return()
endif()

execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known_gpus)

# One binary per GPU generation from Volta on, as far as this toolkit knows them, and PTX for later ones.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  foreach(generation 70 75 80 90 100 120)
    if(known_gpus MATCHES "sm_${generation}\n")
      list(APPEND architectures ${generation}-real)
      set(newest ${generation})
    endif()
  endforeach()
  set(CMAKE_CUDA_ARCHITECTURES ${architectures} ${newest}-virtual CACHE STRING "GPU generations to build for")
endif()

set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
enable_language(CUDA)

# Outside the cache, so that a later build for all machines gets the whole list back. A toolkit that is older than
# the GPU builds the whole list too, and its PTX serves.
if(ATOLL_LOCAL_GPUS)
  set(local_architectures ${ATOLL_LOCAL_GPUS})
  foreach(generation ${ATOLL_LOCAL_GPUS})
    if(NOT known_gpus MATCHES "sm_${generation}\n")
      set(local_architectures ${CMAKE_CUDA_ARCHITECTURES})
    endif()
  endforeach()
  set(CMAKE_CUDA_ARCHITECTURES ${local_architectures})
endif()
find_package(CUDAToolkit REQUIRED)
