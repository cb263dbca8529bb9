#include "resources/picture.hpp"

#include "common/library.hpp"
#include "common/text.hpp"

namespace rowflow::detail {

Picture read_picture(OpenFile file) {
  decltype(&rowflow_io_decode) decode = nullptr;
  try {
    SharedLibrary({ROWFLOW_IO_LIBRARY}).bind(decode, "rowflow_io_decode");
  } catch (const Error& error) {
    fail(error.code(), "pictures need Rowflow's library of image files (", error.what(),
         "). Build and install Rowflow with ROWFLOW_IO.");
  }
  Picture picture;
  decode(&file, &picture);
  return picture;
}

} // namespace rowflow::detail
