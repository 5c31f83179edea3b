# Every NAME.cpp here is a libFuzzer target, fuzz_NAME, with its seeds in corpus/NAME. The test replays and
# mutates them briefly; scripts/fuzz.sh searches in earnest.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_custom_target(fuzzers)
foreach(source ${sources})
  cmake_path(GET source STEM name)
  add_executable(fuzz_${name} ${source})
  target_link_libraries(fuzz_${name} PRIVATE atoll_library atoll_internal)
  target_compile_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})

  set(findings ${CMAKE_CURRENT_BINARY_DIR}/${name})
  file(MAKE_DIRECTORY ${findings})
  add_test(NAME Fuzz.${name}
    COMMAND fuzz_${name} -seed=1 -runs=2000 -close_fd_mask=3 -artifact_prefix=${findings}- ${findings}
            ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${name}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()
