# What scripts/build.sh does before it calls CMake, for a build that pip has started.
if(EXISTS "$ENV{CONDA_PREFIX}/include/toml++")
  list(PREPEND CMAKE_PREFIX_PATH $ENV{CONDA_PREFIX})
endif()

find_program(ATOLL_TOOLKIT_NVCC nvcc PATHS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES bin)
if(ATOLL_TOOLKIT_NVCC AND NOT DEFINED ENV{CUDACXX})
  set(ENV{CUDACXX} ${ATOLL_TOOLKIT_NVCC})
endif()

execute_process(COMMAND bash -c "source scripts/setup.sh && missing_libraries | xargs"
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE missing OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(Python COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
  string(APPEND missing " python3-dev")
endif()
if(missing)
  message(FATAL_ERROR "These are missing (by their Debian names): ${missing}\n"
    "Install them with apt-get, or without root use the conda environment of Atoll's environment.yml.")
endif()
