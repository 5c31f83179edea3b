add_library(atoll_io STATIC cells.cpp input_file.cpp json.cpp output_file.cpp)
target_link_libraries(atoll_io PUBLIC atoll_support nlohmann_json::nlohmann_json PRIVATE atoll_headers ZLIB::ZLIB)
