add_library(atoll_report STATIC
  batch_view.cpp bound_text.cpp chart.cpp comparison_view.cpp formula_view.cpp html.cpp model_view.cpp report.cpp
  route_drawing.cpp route_view.cpp run_record.cpp)
target_link_libraries(atoll_report PUBLIC atoll_io PRIVATE atoll_tsp_io)

# The style sheet and the script are embedded, so that the program is one file and so is each report.
file(READ report.css style_sheet)
file(READ map.js map_script)
configure_file(assets.hpp.in generated/report/assets.hpp @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report.css map.js)
target_include_directories(atoll_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
