# A program of its own, since it replaces operator new. It calls the shared libraries as users do.
# The sanitizers have their own operator new, and need terabytes of address space.
if(NOT ROWFLOW_SANITIZE)
  rowflow_add_tests(exhaustion SOURCES address_space_test.cpp allocation_test.cpp failing_new.cpp
                    LIBRARIES rowflow::io PkgConfig::MINIZIP)
endif()
