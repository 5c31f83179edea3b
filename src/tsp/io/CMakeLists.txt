add_library(atoll_tsp_io STATIC
  cell.cpp headings.cpp matrix_table.cpp point_table.cpp reader.cpp route_files.cpp table.cpp tour_file.cpp
  tsplib.cpp tsplib_document.cpp)
target_link_libraries(atoll_tsp_io PUBLIC atoll_io atoll_tsp)
