atoll_layer(cluster
  SOURCES communicator.cpp cores.cpp gpu_choice.cpp gpu_sharing.cpp launcher.cpp limits.cpp placement.cpp threads.cpp
  PUBLIC_HEADERS device_kind.hpp)
if(ATOLL_HAS_MPI)
  atoll_layer(mpi SOURCES mpi.cpp PUBLIC_HEADERS mpi.hpp)
  target_link_libraries(atoll_mpi PRIVATE MPI::MPI_CXX)
  # So that clang-tidy finds its flags under its own name.
  set_target_properties(atoll_mpi PROPERTIES UNITY_BUILD OFF)
else()
  target_sources(atoll_cluster PRIVATE mpi_absent.cpp)
endif()
