# What the two public libraries have in common.

# Raise it when a public struct's layout changes, or a symbol goes.
set(ROWFLOW_SOVERSION 1)

# rowflow_publish_library(TARGET NAME) makes TARGET known as rowflow::NAME, and installs it.
function(rowflow_publish_library target name)
  add_library(rowflow::${name} ALIAS ${target})
  set(exports "${PROJECT_SOURCE_DIR}/sdk/abi/exports.map")
  target_link_options(${target} PRIVATE "LINKER:--version-script=${exports}")
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} LINK_DEPENDS "${exports}"
                        VERSION ${ROWFLOW_SOVERSION}.${PROJECT_VERSION}
                        SOVERSION ${ROWFLOW_SOVERSION})
  install(TARGETS ${target} EXPORT rowflow-targets
          LIBRARY COMPONENT runtime NAMELINK_COMPONENT development)
endfunction()
