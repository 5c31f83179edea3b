add_library(atoll_support STATIC text.cpp)
target_link_libraries(atoll_support PUBLIC atoll_options atoll_fmt PRIVATE atoll_headers)

# fmt is compiled here rather than linked, so that a compute node needs no copy of its library.
add_library(atoll_fmt STATIC fmt.cpp)
target_include_directories(atoll_fmt SYSTEM PUBLIC $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
if(fmt_VERSION VERSION_GREATER_EQUAL 12)
  # From 12.2 on, fmt/core.h declares fmt::format only on request.
  target_compile_definitions(atoll_fmt PUBLIC FMT_DEPRECATED_HEAVY_CORE)
endif()
