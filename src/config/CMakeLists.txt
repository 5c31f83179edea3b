add_library(atoll_config STATIC
  config.cpp file_uri.cpp key_help.cpp keys.cpp parameter_table.cpp rank_keys.cpp toml.cpp tsp_keys.cpp value.cpp)
target_link_libraries(atoll_config PUBLIC atoll_api atoll_io PRIVATE atoll_headers)

# toml++'s own settings. Reals get their shortest exact spelling. Its assertions are off, since malformed input
# trips some of them just before it is reported; with NDEBUG they would become assumptions instead.
set_source_files_properties(toml.cpp PROPERTIES
  COMPILE_OPTIONS "-DTOML_FLOAT_CHARCONV=1;-UNDEBUG;-DTOML_ASSERT(condition)=static_cast<void>(0)")
