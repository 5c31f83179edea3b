add_library(atoll_rank_io STATIC
  chunks.cpp exports.cpp groups.cpp model_file.cpp reader.cpp rows.cpp scores.cpp sparse_rows.cpp synthetic.cpp
  table_header.cpp table_layout.cpp table_rows.cpp)
target_link_libraries(atoll_rank_io PUBLIC atoll_io atoll_rank PRIVATE atoll_headers)
