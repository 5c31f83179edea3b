# libatoll.a, the target Atoll::atoll. Each layer is an object library that goes into this one archive, so that a
# user links one target and needs none of the header libraries.
add_library(atoll_library STATIC)
add_library(Atoll::atoll ALIAS atoll_library)
set_target_properties(atoll_library PROPERTIES OUTPUT_NAME atoll EXPORT_NAME atoll LINKER_LANGUAGE CXX)
target_compile_features(atoll_library INTERFACE cxx_std_17)
target_link_libraries(atoll_library PUBLIC atoll_options PRIVATE OpenMP::OpenMP_CXX ${ATOLL_MINIZIP} ZLIB::ZLIB
  ${ATOLL_UTF8PROC})
if(ATOLL_HAS_MPI)
  target_link_libraries(atoll_library PRIVATE MPI::MPI_CXX)
endif()
if(ATOLL_HAS_CUDA)
  target_link_libraries(atoll_library PRIVATE CUDA::cudart_static)
endif()

# atoll_public_headers(SET files...): headers that are installed, and so C++17. The sets differ in the folder from
# which includes name them.
function(atoll_public_headers set)
  set(base ${PROJECT_SOURCE_DIR}/${set})
  if(set STREQUAL "kernels")
    set(base ${PROJECT_SOURCE_DIR})
  endif()
  target_sources(atoll_library PUBLIC FILE_SET ${set} TYPE HEADERS BASE_DIRS ${base} FILES ${ARGN})
endfunction()

# Makes an object library a part of the archive.
function(atoll_add_to_library target)
  target_link_libraries(atoll_library PRIVATE $<BUILD_INTERFACE:${target}>)
endfunction()

# atoll_layer(NAME SOURCES files... [PUBLIC_HEADERS files...]): the target atoll_NAME.
function(atoll_layer name)
  cmake_parse_arguments(arg "" "" "SOURCES;PUBLIC_HEADERS" ${ARGN})
  add_library(atoll_${name} OBJECT ${arg_SOURCES})
  target_link_libraries(atoll_${name} PRIVATE atoll_internal)
  atoll_add_to_library(atoll_${name})
  atoll_public_headers(src ${arg_PUBLIC_HEADERS})
endfunction()

# atoll_kernels(NAME CUDA files... WITHOUT_CUDA files... [PUBLIC_HEADERS files...]): the target atoll_NAME, of kernels
# or of the stand-ins that report their absence.
function(atoll_kernels name)
  cmake_parse_arguments(arg "" "" "CUDA;WITHOUT_CUDA;PUBLIC_HEADERS" ${ARGN})
  if(ATOLL_HAS_CUDA)
    add_library(atoll_${name} OBJECT ${arg_CUDA})
    target_link_libraries(atoll_${name} PRIVATE CUDA::cudart_static)
  else()
    add_library(atoll_${name} OBJECT ${arg_WITHOUT_CUDA})
  endif()
  target_link_libraries(atoll_${name} PRIVATE atoll_options)
  set_target_properties(atoll_${name} PROPERTIES UNITY_BUILD OFF)
  atoll_add_to_library(atoll_${name})
  atoll_public_headers(kernels ${arg_PUBLIC_HEADERS})
endfunction()
