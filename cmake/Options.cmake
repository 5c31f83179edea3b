# What every target is compiled with. Contraction is off on host and device alike, because a fused
# multiply-add changes TSPLIB distances and would make the two disagree.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# The libraries also go into shared objects, such as the Python module.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition>)

# Most of a file's compile time goes to header libraries, so a target's files are compiled as one. Their private
# names must therefore differ.
option(CMAKE_UNITY_BUILD "Compile several files at a time" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

add_library(atoll_options INTERFACE)
target_include_directories(atoll_options INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
target_compile_options(atoll_options INTERFACE
  $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off -fno-math-errno>
  $<$<COMPILE_LANGUAGE:CUDA>:--fmad=false --expt-relaxed-constexpr -Xcompiler=-ffp-contract=off>)

add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra;-Wno-deprecated-gpu-targets;--threads=4>")
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 and 13 raise these falsely inside std::string and std::vector.
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict;-Wno-stringop-overflow;-Wno-array-bounds>")
else()
  # `omp simd` is a hint, which sanitizers defeat, and `&` between comparisons is how hot loops avoid branches.
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wno-pass-failed;-Wno-bitwise-instead-of-logical>")
endif()
if(ATOLL_WERROR)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Werror> $<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>)
endif()

# For code that reads settings and writes pages, whose header libraries take far longer to optimise than to run.
set(ATOLL_QUICK_TO_COMPILE $<$<CONFIG:Release>:-O1>)
