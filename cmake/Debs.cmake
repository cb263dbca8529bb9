# Debian packages, which `cpack` leaves in packages/ of the build folder.

set(ROWFLOW_PACKAGE_MAINTAINER "The Rowflow developers" CACHE STRING "Who made the packages")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_LIST_DIR}/DebDepends.cmake")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "${ROWFLOW_PACKAGE_MAINTAINER}")
set(CPACK_DEBIAN_PACKAGE_SECTION video)
set(CPACK_DEBIAN_PACKAGE_VERSION ${PROJECT_VERSION})
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
if(ROWFLOW_TARGET)
  string(APPEND CPACK_DEBIAN_PACKAGE_VERSION "~${ROWFLOW_TARGET}")
  set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE arm64)
endif()

set(CPACK_COMPONENTS_ALL "")

# rowflow_deb(COMPONENT NAME SUMMARY [OURS component...] [OTHERS package...])
# The shared libraries that it needs are found when it is packed, and are not listed here.
macro(rowflow_deb component name summary)
  cmake_parse_arguments(deb "" "" "OURS;OTHERS" ${ARGN})
  string(TOUPPER ${component} upper)
  list(APPEND CPACK_COMPONENTS_ALL ${component})
  set(CPACK_DEBIAN_${upper}_PACKAGE_NAME ${name})
  set(CPACK_COMPONENT_${upper}_DESCRIPTION "${summary}")
  foreach(ours IN LISTS deb_OURS)
    if(ours IN_LIST CPACK_COMPONENTS_ALL)
      string(TOUPPER ${ours} ours)
      list(APPEND deb_OTHERS
           "${CPACK_DEBIAN_${ours}_PACKAGE_NAME} (= ${CPACK_DEBIAN_PACKAGE_VERSION})")
    endif()
  endforeach()
  list(JOIN deb_OTHERS ", " CPACK_DEBIAN_${upper}_PACKAGE_DEPENDS)
  install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/${name}" RENAME copyright
          COMPONENT ${component} EXCLUDE_FROM_ALL)
endmacro()

rowflow_deb(runtime librowflow${ROWFLOW_SOVERSION} "The libraries.")
file(WRITE "${PROJECT_BINARY_DIR}/triggers" "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_RUNTIME_PACKAGE_CONTROL_EXTRA "${PROJECT_BINARY_DIR}/triggers")

# NVIDIA's packages of NVRTC have CUDA's release in their names. Where the target does not tell the
# release, apt must not choose one, which could be newer than the driver.
set(rowflow_nvrtc_jetpack5 "cuda-nvrtc-11-4")
set(rowflow_nvrtc_jetpack6 "cuda-nvrtc-12-6 | cuda-nvrtc-12-2")
set(rowflow_nvrtc_jetpack7 "cuda-nvrtc-13-0 | cuda-nvrtc-13-2")
if(DEFINED rowflow_nvrtc_${ROWFLOW_TARGET})
  set(CPACK_DEBIAN_RUNTIME_PACKAGE_RECOMMENDS "${rowflow_nvrtc_${ROWFLOW_TARGET}}")
else()
  set(CPACK_DEBIAN_RUNTIME_PACKAGE_SUGGESTS
      "${rowflow_nvrtc_jetpack7} | ${rowflow_nvrtc_jetpack6} | ${rowflow_nvrtc_jetpack5}")
endif()

# The licences of what a cross build links in.
if(ROWFLOW_TARGET)
  set(notices "${CMAKE_INSTALL_DATAROOTDIR}/doc/${CPACK_DEBIAN_RUNTIME_PACKAGE_NAME}")
  foreach(notice share/doc/libjpeg62-turbo/copyright share/doc/libyaml-cpp-dev/copyright
                 share/doc/nlohmann-json3-dev/copyright share/doc/libcli11-dev/copyright
                 share/doc/libstb-dev/copyright)
    string(REGEX REPLACE ".*/(.+)/.+" "copyright.\\1" name ${notice})
    install(FILES "${CMAKE_SYSROOT}/usr/${notice}" DESTINATION "${notices}" RENAME ${name}
            COMPONENT runtime OPTIONAL)
  endforeach()
  foreach(name cli11 highway)
    if(${name}_SOURCE_DIR)
      install(FILES "${${name}_SOURCE_DIR}/LICENSE" DESTINATION "${notices}"
              RENAME copyright.${name} COMPONENT runtime)
    endif()
  endforeach()
endif()

rowflow_deb(development librowflow-dev "Headers, and files for CMake and pkg-config." OURS runtime)

if(TARGET gstrowflow)
  rowflow_deb(plugin gstreamer1.0-rowflow "The GStreamer elements, and a service for a pipeline."
              OURS runtime)
  # What the service's sample pipelines need. h264parse is in plugins-bad.
  set(CPACK_DEBIAN_PLUGIN_PACKAGE_RECOMMENDS
      "gstreamer1.0-tools, gstreamer1.0-plugins-good, gstreamer1.0-plugins-bad")
  # Debian's GStreamer looks only in its architecture's folder.
  if(CMAKE_INSTALL_LIBDIR STREQUAL lib AND CMAKE_LIBRARY_ARCHITECTURE)
    file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/multiarch")
    file(CREATE_LINK ../../gstreamer-1.0/libgstrowflow.so
         "${PROJECT_BINARY_DIR}/multiarch/libgstrowflow.so" SYMBOLIC)
    install(DIRECTORY "${PROJECT_BINARY_DIR}/multiarch/"
            DESTINATION lib/${CMAKE_LIBRARY_ARCHITECTURE}/gstreamer-1.0
            COMPONENT plugin EXCLUDE_FROM_ALL)
  endif()
endif()

if(ROWFLOW_APPS)
  rowflow_deb(tools rowflow "The rowflow and rowflow-bench commands." OURS runtime)
endif()

if(ROWFLOW_TESTS)
  rowflow_deb(selftest rowflow-selftest "Tests an install on a board, and writes a report."
              OURS tools plugin OTHERS gstreamer1.0-tools gstreamer1.0-plugins-base)
endif()

# All that cpack needs, which leaves out the examples and most tests.
add_custom_target(rowflow-packaged)
foreach(target rowflow rowflow-io gstrowflow rowflow-pipeline rowflow-cli rowflow-bench
               rowflow-bench-cub rowflow-selftest)
  if(TARGET ${target})
    add_dependencies(rowflow-packaged ${target})
  endif()
endforeach()

# For DebDepends.cmake.
set(CPACK_ROWFLOW_BUILD_DIR "${PROJECT_BINARY_DIR}")
set(CPACK_ROWFLOW_DEPENDS_COMMAND "${PROJECT_SOURCE_DIR}/scripts/cross/depends.sh")
set(CPACK_ROWFLOW_SYSROOT "${CMAKE_SYSROOT}")
set(CPACK_ROWFLOW_TARGET "${ROWFLOW_TARGET}")
include(CPack)
