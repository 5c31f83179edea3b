add_library(atoll_report STATIC chart.cpp html.cpp model_view.cpp report.cpp route_view.cpp run_record.cpp)
target_link_libraries(atoll_report PUBLIC atoll_io)
