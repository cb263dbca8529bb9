# cmake -DROOT=kernels -DNAMES=a.cuh,b.cuh -DOUTPUT=file.cpp -P EmbedKernels.cmake
# Writes the definitions for sdk/src/backends/cuda/cache/kernel_headers.hpp.

string(REPLACE "," ";" names "${NAMES}")
set(entries "")
foreach(name IN LISTS names)
  file(READ "${ROOT}/${name}" text)
  string(APPEND entries "      {\"${name}\", R\"cuh(${text})cuh\"},\n")
endforeach()
string(SHA256 digest "${entries}")

file(WRITE "${OUTPUT}" "#include \"backends/cuda/cache/kernel_headers.hpp\"

namespace rowflow::detail::cuda {

std::vector<KernelHeader> kernel_headers() {
  return {
${entries}  };
}

std::string_view kernel_headers_digest() { return \"${digest}\"; }

} // namespace rowflow::detail::cuda
")
