set(MPI_CXX_SKIP_MPICXX ON)
set(ATOLL_HAS_MPI OFF)
if(ATOLL_MPI)
  find_package(MPI COMPONENTS CXX)
  if(MPI_CXX_FOUND)
    set(ATOLL_HAS_MPI ON)
  elseif(NOT ATOLL_MPI STREQUAL "AUTO")
    message(FATAL_ERROR "ATOLL_MPI is ON but no working MPI was found. Put its mpicxx on PATH.")
  endif()
endif()
if(NOT ATOLL_HAS_MPI)
  message(STATUS "Building without MPI: Atoll will run as one process only")
endif()

find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(ZLIB REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
# The archives come first, so that the binary needs no library of theirs on a compute node.
find_library(ATOLL_MINIZIP NAMES libminizip.a minizip NAMES_PER_DIR REQUIRED)
find_library(ATOLL_UTF8PROC NAMES libutf8proc.a utf8proc REQUIRED)

# What Atoll's own code is compiled with. Its users need none of this.
add_library(atoll_internal INTERFACE)
target_link_libraries(atoll_internal INTERFACE
  atoll_options OpenMP::OpenMP_CXX ZLIB::ZLIB nlohmann_json::nlohmann_json Eigen3::Eigen)
target_include_directories(atoll_internal INTERFACE ${PROJECT_BINARY_DIR}/generated)
target_compile_definitions(atoll_internal INTERFACE ATOLL_VERSION="${PROJECT_VERSION}")

# These are used as plain headers, so that the binary needs no library of theirs on a compute node.
target_include_directories(atoll_internal SYSTEM INTERFACE $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
if(fmt_VERSION VERSION_GREATER_EQUAL 12)
  # From 12.2 on, fmt/core.h declares fmt::format only on request.
  target_compile_definitions(atoll_internal INTERFACE FMT_DEPRECATED_HEAVY_CORE)
endif()
foreach(header toml++/toml.h CLI/CLI.hpp fast_float/fast_float.h boost/spirit/home/x3.hpp minizip/unzip.h utf8proc.h)
  string(MAKE_C_IDENTIFIER "ATOLL_${header}" folder)
  find_path(${folder} ${header} REQUIRED)
  target_include_directories(atoll_internal SYSTEM INTERFACE ${${folder}})
endforeach()
