# What a board gets beside the libraries: the service and the self-test.

if(TARGET gstrowflow)
  pkg_check_modules(ROWFLOW_GSTREAMER_CORE REQUIRED IMPORTED_TARGET gstreamer-1.0)
  add_executable(rowflow-pipeline
    service/numbered_name.cpp service/pipeline.cpp service/player.cpp service/recordings.cpp
    service/stall_watch.cpp)
  target_link_libraries(rowflow-pipeline PRIVATE PkgConfig::ROWFLOW_GSTREAMER_CORE)

  install(TARGETS rowflow-pipeline COMPONENT plugin)
  install(FILES service/rowflow@.service DESTINATION lib/systemd/system COMPONENT plugin)
  # Samples, so that no install writes outside its prefix and no upgrade touches /etc/rowflow.
  install(FILES service/csi.pipeline service/usb.pipeline
          DESTINATION "${CMAKE_INSTALL_DATADIR}/rowflow" COMPONENT plugin)
endif()

# The script looks for this folder from its own, whatever the library folder is.
set(selftest lib/rowflow/selftest)
install(PROGRAMS selftest.sh TYPE BIN RENAME rowflow-selftest COMPONENT selftest)
install(FILES selftest/cases.sh selftest/machine.sh selftest/pipelines.sh selftest/report.sh
        DESTINATION ${selftest} COMPONENT selftest)
install(PROGRAMS ../scripts/bundle/run-cases.sh DESTINATION ${selftest} COMPONENT selftest)

# Builds all that the component needs, and no other test.
add_custom_target(rowflow-selftest)

# rowflow_install_for_selftest(TARGET FOLDER [RUN_PATH...]) does nothing if this build lacks TARGET.
function(rowflow_install_for_selftest target folder)
  if(TARGET ${target})
    add_dependencies(rowflow-selftest ${target})
    set_target_properties(${target} PROPERTIES INSTALL_RPATH "${ARGN}")
    install(TARGETS ${target} DESTINATION ${selftest}/${folder} COMPONENT selftest)
  endif()
endfunction()

# These programs have their own copy of the SDK but for its image files, and find that and the
# stand-ins as they do in the build folder.
file(RELATIVE_PATH libraries "${CMAKE_INSTALL_PREFIX}/${selftest}/bin" "${CMAKE_INSTALL_FULL_LIBDIR}")
rowflow_install_for_selftest(rowflow-internal-shared lib "$ORIGIN/${libraries}")
rowflow_install_for_selftest(rowflow-test-sdk bin "$ORIGIN/../lib" "$ORIGIN/${libraries}")
rowflow_install_for_selftest(rowflow-test-rows bin "$ORIGIN/../lib" "$ORIGIN/${libraries}")
foreach(jetpack jetpack5 jetpack7)
  rowflow_install_for_selftest(rowflow-test-nvmm-${jetpack} bin
    "$ORIGIN/../lib/stand-ins/${jetpack}" "$ORIGIN/../lib/stand-ins" "$ORIGIN/../lib" "$ORIGIN/${libraries}")
  rowflow_install_for_selftest(rowflow-${jetpack} lib/stand-ins/${jetpack} "$ORIGIN/..")
  if(TARGET rowflow-test-nvmm-${jetpack})
    # A board's LD_LIBRARY_PATH may lead to the real library. RPATH wins over it; RUNPATH does not.
    target_link_options(rowflow-test-nvmm-${jetpack} PRIVATE LINKER:--disable-new-dtags)
  endif()
endforeach()
rowflow_install_for_selftest(rowflow-board lib/stand-ins)
rowflow_install_for_selftest(rowflow-tegra-driver lib/stand-ins) # libboard.so is loaded before it.
rowflow_install_for_selftest(rowflow-egl lib/stand-ins/egl "$ORIGIN/..")
