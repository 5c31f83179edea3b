# Finds nvcc and sets ATOLL_HAS_CUDA.
set(ATOLL_HAS_CUDA OFF)
if(ATOLL_CUDA AND NOT ATOLL_LOCAL_GPUS STREQUAL "none")
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    set(ATOLL_HAS_CUDA ON)
  elseif(NOT ATOLL_CUDA STREQUAL "AUTO")
    message(FATAL_ERROR "ATOLL_CUDA is ON but no working nvcc was found. Put it on PATH or set CUDACXX.")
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
