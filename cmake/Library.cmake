# libatoll.a, the target Atoll::atoll. One archive holds every layer, so that a user links one target and needs
# none of the header libraries.

# Appends the object files of the libraries in a folder and below it to `objects`.
function(atoll_collect_objects folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target ${targets})
    get_target_property(type ${target} TYPE)
    if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
      list(APPEND objects $<TARGET_OBJECTS:${target}>)
    endif()
  endforeach()
  get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(child ${children})
    atoll_collect_objects(${child})
  endforeach()
  set(objects ${objects} PARENT_SCOPE)
endfunction()

set(objects)
atoll_collect_objects(${PROJECT_SOURCE_DIR})
add_library(atoll_library STATIC ${objects})
add_library(Atoll::atoll ALIAS atoll_library)
set_target_properties(atoll_library PROPERTIES OUTPUT_NAME atoll EXPORT_NAME atoll LINKER_LANGUAGE CXX)
target_include_directories(atoll_library INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/atoll>)
target_compile_features(atoll_library INTERFACE cxx_std_17)
target_link_libraries(atoll_library PUBLIC atoll_options PRIVATE OpenMP::OpenMP_CXX ZLIB::ZLIB
  ${ATOLL_WXBASE_LIBRARY})
if(ATOLL_HAS_MPI)
  target_link_libraries(atoll_library PRIVATE MPI::MPI_CXX)
endif()
if(ATOLL_HAS_CUDA)
  target_link_libraries(atoll_library PRIVATE CUDA::cudart_static)
endif()
