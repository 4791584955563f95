# The install rules, the CMake and pkg-config packages, and the archive. All paths are relative, so
# an installed tree can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/mulcast)
install(TARGETS mulcast EXPORT mulcast-targets FILE_SET HEADERS)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/mulcast)
install(EXPORT mulcast-targets NAMESPACE mulcast:: DESTINATION ${package_dir})

configure_file(cmake/mulcast-config.cmake.in mulcast-config.cmake @ONLY)
# A program that was written for an earlier 0.x version still builds, so it may find this one.
write_basic_package_version_file(mulcast-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/mulcast-config.cmake
              ${PROJECT_BINARY_DIR}/mulcast-config-version.cmake DESTINATION ${package_dir})

# The library is static, so whoever links it links its dependencies: a C program the C++ runtime too.
set(pc_requires libhwy)
if(MULCAST_WITH_TBB)
  string(APPEND pc_requires " tbb")
endif()
set(pc_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(REMOVE_ITEM pc_runtime ${CMAKE_C_IMPLICIT_LINK_LIBRARIES} "")
list(TRANSFORM pc_runtime PREPEND -l REGEX "^[^-/]")
list(JOIN pc_runtime " " pc_runtime)
file(RELATIVE_PATH pc_includedir
     ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/mulcast.pc.in mulcast.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/mulcast.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_SOURCE_IGNORE_FILES "/[.]git/" "${PROJECT_SOURCE_DIR}/build")
  include(CPack)
endif()
