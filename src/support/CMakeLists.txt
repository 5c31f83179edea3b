add_library(atoll_support STATIC input_file.cpp output_file.cpp text.cpp)
target_link_libraries(atoll_support PUBLIC atoll_options fmt::fmt-header-only PRIVATE atoll_headers ZLIB::ZLIB)
