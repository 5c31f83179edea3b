add_library(atoll_cluster STATIC
  communicator.cpp cores.cpp gpu_choice.cpp gpu_sharing.cpp launcher.cpp limits.cpp placement.cpp threads.cpp)
target_link_libraries(atoll_cluster PUBLIC atoll_support atoll_gpu OpenMP::OpenMP_CXX)
if(ATOLL_HAS_MPI)
  target_sources(atoll_cluster PRIVATE mpi.cpp)
  set_source_files_properties(mpi.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)  # mpi.h stays in this file
  target_link_libraries(atoll_cluster PRIVATE MPI::MPI_CXX)
else()
  target_sources(atoll_cluster PRIVATE mpi_absent.cpp)
endif()
