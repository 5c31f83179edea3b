cmake_minimum_required(VERSION 3.22)
project(Atoll VERSION 0.1.0 DESCRIPTION "A genetic-algorithm solver for GPU clusters" LANGUAGES CXX)

set(ATOLL_CUDA AUTO CACHE STRING "Build the GPU path: ON, OFF, or AUTO (when nvcc is found)")
option(ATOLL_TESTS "Build the tests" ON)
option(ATOLL_BENCHMARKS "Build the kernel benchmarks" ON)
option(ATOLL_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(cmake/Cuda.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Options.cmake)

add_subdirectory(kernels/common)
add_subdirectory(src/support)
add_subdirectory(src/cluster)
add_subdirectory(src/engine)
add_subdirectory(src/app)

if(ATOLL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
