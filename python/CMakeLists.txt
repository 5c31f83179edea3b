# The extension module of the Python package. pip builds it, through pyproject.toml.
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core NB_SUPPRESS_WARNINGS src/calls.cpp src/custom.cpp src/module.cpp src/mpi4py.cpp
  src/options.cpp src/rank.cpp src/tsp.cpp src/vrp.cpp)
target_compile_options(nanobind-static PRIVATE -w)  # our warnings are for our own code
target_link_libraries(_core PRIVATE atoll_library atoll_internal)
# Another module in the same process may have its own fmt or CUDA runtime.
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)

set_target_properties(_core atoll PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS _core DESTINATION atoll)
install(TARGETS atoll DESTINATION ${SKBUILD_SCRIPTS_DIR})
