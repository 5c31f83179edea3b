atoll_layer(support
  SOURCES text.cpp
  PUBLIC_HEADERS errors.hpp observer.hpp)

# fmt is compiled here rather than linked, so that a compute node needs no copy of its library.
atoll_layer(fmt SOURCES fmt.cpp)
