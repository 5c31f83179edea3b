atoll_layer(app
  SOURCES cli/command_line.cpp cli/console.cpp cli/doctor.cpp cli/guard.cpp cli/signals.cpp config/config.cpp
    config/file_uri.cpp config/key_help.cpp config/keys.cpp config/toml.cpp config/value.cpp problem_list.cpp
    report/batch_cards.cpp report/chart.cpp report/html.cpp report/map.cpp report/report.cpp run/batch_tally.cpp
    run/checkpoint_files.cpp run/run.cpp run/run_folder.cpp run/run_record.cpp)
target_compile_options(atoll_app PRIVATE ${ATOLL_QUICK_TO_COMPILE})

# toml++'s own settings. Reals get their shortest exact spelling. Its assertions are off, since malformed input
# trips some of them just before it is reported; with NDEBUG they would become assumptions instead.
set_source_files_properties(config/toml.cpp PROPERTIES
  COMPILE_OPTIONS "-DTOML_FLOAT_CHARCONV=1;-UNDEBUG;-DTOML_ASSERT(condition)=static_cast<void>(0)")

# The style sheet and the scripts are embedded, so that the program is one file and so is each report.
file(READ report/report.css style_sheet)
file(READ report/map.js map_script)
file(READ report/map_download.js map_download_script)
configure_file(report/assets.hpp.in ${PROJECT_BINARY_DIR}/generated/app/report/assets.hpp @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/report.css report/map.js report/map_download.js)
