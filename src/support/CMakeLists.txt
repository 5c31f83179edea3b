atoll_layer(support
  SOURCES data_checks.cpp text.cpp
  PUBLIC_HEADERS data_checks.hpp errors.hpp observer.hpp)

# fmt is compiled here rather than linked, so that a compute node needs no copy of its library.
atoll_layer(fmt SOURCES fmt.cpp)
