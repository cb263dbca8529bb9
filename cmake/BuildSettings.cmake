# Language level, warnings, output folders and run paths, for every target.

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# With CMAKE_UNITY_BUILD each target is one unit, so that no clash of names can hide between two.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

# Finds the libraries from bin/, from the library folder and from its gstreamer-1.0/.
file(RELATIVE_PATH rowflow_bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set(CMAKE_INSTALL_RPATH "$ORIGIN/${rowflow_bin_to_lib}" "$ORIGIN" "$ORIGIN/..")

# A fused multiply-add rounds once where the operators' definitions round twice.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow)
if(ROWFLOW_WERROR)
  add_compile_options(-Werror)
endif()
if(ROWFLOW_SANITIZE)
  add_compile_options(-fsanitize=${ROWFLOW_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${ROWFLOW_SANITIZE})
  # The sanitizers' own data takes 24 MB of relocations, which every process would hold in memory.
  include(CheckCXXSymbolExists)
  check_cxx_symbol_exists(DT_RELR elf.h ROWFLOW_HAVE_RELR)
  if(ROWFLOW_HAVE_RELR)
    add_link_options(LINKER:-z,pack-relative-relocs)
  endif()
else()
  add_link_options(LINKER:--no-undefined) # Or a missing symbol would show only on the board.
endif()
