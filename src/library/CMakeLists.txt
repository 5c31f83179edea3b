# One archive holds the engine and all beneath it, so that a user links one target and needs none of the
# header libraries.
set(parts atoll_app atoll_cluster atoll_engine atoll_fmt atoll_gpu atoll_custom_kernels atoll_report atoll_io atoll_support)
list(TRANSFORM parts REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(atoll_library STATIC custom_job.cpp operators.cpp solve.cpp ${objects})
add_library(Atoll::atoll ALIAS atoll_library)
set_target_properties(atoll_library PROPERTIES OUTPUT_NAME atoll EXPORT_NAME atoll LINKER_LANGUAGE CXX)
target_include_directories(atoll_library INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/atoll>)
target_compile_features(atoll_library INTERFACE cxx_std_17)
target_link_libraries(atoll_library
  PUBLIC atoll_options
  PRIVATE MPI::MPI_CXX OpenMP::OpenMP_CXX ZLIB::ZLIB $<$<BOOL:${ATOLL_HAS_CUDA}>:CUDA::cudart_static>
          $<BUILD_INTERFACE:atoll_fmt> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
