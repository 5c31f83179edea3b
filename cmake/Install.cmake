# `cmake --install`, and `cpack` for a Debian package.
include(CMakePackageConfigHelpers)

# Compute nodes then find the MPI and zlib of the build without its modules or environment.
set_target_properties(atoll PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS atoll)

set_target_properties(atoll_options PROPERTIES EXPORT_NAME options)
set(headers DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/atoll)
install(TARGETS atoll_options EXPORT AtollTargets)
install(TARGETS atoll_library EXPORT AtollTargets INCLUDES ${headers}
  FILE_SET include ${headers} FILE_SET src ${headers} FILE_SET kernels ${headers})

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Atoll)
configure_file(cmake/AtollConfig.cmake.in AtollConfig.cmake @ONLY)
write_basic_package_version_file(AtollConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT AtollTargets NAMESPACE Atoll:: DESTINATION ${package})
install(FILES ${PROJECT_BINARY_DIR}/AtollConfig.cmake ${PROJECT_BINARY_DIR}/AtollConfigVersion.cmake
  cmake/AddProgram.cmake cmake/Cuda.cmake DESTINATION ${package})

# Laid out as in the checkout, so that the samples' relative paths hold.
set(shared ${CMAKE_INSTALL_DATADIR}/atoll)
install(DIRECTORY configs examples pbs DESTINATION ${shared} USE_SOURCE_PERMISSIONS)
# A scheduler runs a copy of a job script, which therefore has to know where the rest is.
install(CODE "set(shared [[${shared}]])")
install(CODE [[
  cmake_path(ABSOLUTE_PATH shared BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
  cmake_path(ABSOLUTE_PATH shared)
  string(REPLACE "'" "'\\''" quoted "${shared}")
  foreach(name openpbs.pbs torque.pbs slurm.sbatch)
    file(READ "$ENV{DESTDIR}${shared}/pbs/${name}" script)
    string(REPLACE "\${ATOLL_HOME:-.}" "\${ATOLL_HOME:-'${quoted}'}" script "${script}")
    file(WRITE "$ENV{DESTDIR}${shared}/pbs/${name}" "${script}")
  endforeach()]])
install(PROGRAMS scripts/submit.sh DESTINATION ${shared}/scripts)
install(DIRECTORY docs licenses DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/atoll)
install(FILES CHANGELOG.md CONTRIBUTING.md README.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/atoll)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/atoll RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME atoll)
set(CPACK_PACKAGE_CONTACT "The Atoll authors")
set(CPACK_PACKAGE_DESCRIPTION "Finds tours, routes fleets, tunes rankings and minimises your own objectives, on a laptop or a cluster.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS openmpi-bin)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, g++, libminizip-dev, libopenmpi-dev, libutf8proc-dev, zlib1g-dev")
include(CPack)
