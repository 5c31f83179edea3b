# atoll_add_program(NAME sources...): a program on the library. Where CUDA is enabled, nvcc compiles the sources,
# so that the fitness function runs on GPUs as well.
function(atoll_add_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE Atoll::atoll)
  if(ATOLL_HAS_CUDA)
    set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CUDA)
    set_target_properties(${name} PROPERTIES CUDA_STANDARD 17 LINKER_LANGUAGE CXX)
  endif()
endfunction()
