atoll_layer(custom
  SOURCES app/problem.cpp operators.cpp solve.cpp
  PUBLIC_HEADERS definition.hpp solve.hpp)
add_subdirectory(${PROJECT_SOURCE_DIR}/kernels/custom kernels)
