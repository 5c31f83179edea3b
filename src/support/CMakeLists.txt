add_library(atoll_support STATIC input_file.cpp output_file.cpp text.cpp)
target_link_libraries(atoll_support PUBLIC atoll_options ${ATOLL_FMT} PRIVATE atoll_headers ZLIB::ZLIB)
