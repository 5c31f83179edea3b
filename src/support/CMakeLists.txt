add_library(atoll_support STATIC cells.cpp input_file.cpp json.cpp output_file.cpp text.cpp)
target_link_libraries(atoll_support
  PUBLIC atoll_options ${ATOLL_FMT} nlohmann_json::nlohmann_json
  PRIVATE atoll_headers ZLIB::ZLIB)
