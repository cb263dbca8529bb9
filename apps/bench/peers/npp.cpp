#include "peers/npp.hpp"

#include "frame_ring.hpp"
#include "peers/peers.hpp"

namespace rowflow::bench {
namespace {

NppStreamContext stream_context(const Gpu& gpu) {
  NppStreamContext context{};
  context.hStream = gpu.stream();
  context.nMultiProcessorCount = gpu.attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  context.nMaxThreadsPerMultiProcessor =
      gpu.attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR);
  context.nMaxThreadsPerBlock = gpu.attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  context.nSharedMemPerBlock = gpu.attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK);
  context.nCudaDevAttrComputeCapabilityMajor = gpu.architecture() / 10;
  context.nCudaDevAttrComputeCapabilityMinor = gpu.architecture() % 10;
  context.nStreamFlags = CU_STREAM_NON_BLOCKING;
  return context;
}

bool serves(const NppRecipe& recipe, const Case& spec) {
  const bool is_start = recipe.name.back() == ',' || recipe.name.back() == '(';
  return spec.name.compare(0, is_start ? recipe.name.size() : std::string::npos, recipe.name) ==
             0 &&
         recipe.format == format_text(spec);
}

} // namespace

Npp::Npp(const Device& device, const Gpu& gpu)
    : device_(device), gpu_(gpu), context_(stream_context(gpu)) {
  library("c");
}

const detail::SharedLibrary& Npp::library(const std::string& part) {
  // The release whose headers were compiled: from beside them, else the system's.
  const std::string file = "libnpp" + part + ".so." + std::to_string(NPP_VER_MAJOR);
  const std::vector<std::string> candidates{ROWFLOW_BENCH_NPP_HINT "/" + file, file};
  return libraries_.try_emplace(part, candidates).first->second;
}

std::function<const std::uint8_t*()> Npp::fetcher(const std::shared_ptr<Buffer>& buffer) const {
  return
      [this, buffer, pinned = std::make_shared<Buffer>(device_, buffer->size(), Memory::mapped)] {
        gpu_.copy(buffer->data(), pinned->data(), buffer->size());
        gpu_.finish();
        return pinned->data();
      };
}

Frame Npp::frame(Format format, NppiSize size) const {
  const ImageInfo info{format, size.width, size.height};
  const auto ring = std::make_shared<FrameRing>(device_, info, Memory::device, 1);
  return {ring, &(*ring)[0]};
}

NppMaker one_then_other(const NppMaker& first, const NppMaker& second, bool transposes) {
  return [=](Npp& npp, const Case& spec) {
    const NppiSize size =
        transposes ? NppiSize{spec.input.height, spec.input.width} : size_of(spec.input);
    return Contender{[one = first(npp, spec).job, other = second(npp, spec).job,
                      between = npp.frame(Format::gray8, size)](From from, To to) {
      one(from, *between);
      other(*between, to);
    }};
  };
}

PeerLibrary load_npp(const Device& device, const Gpu& gpu) {
  return [npp = std::make_shared<Npp>(device, gpu)](const Case& spec) {
    std::vector<Peer> peers;
    for (const auto recipes :
         {npp_point_recipes, npp_window_recipes, npp_number_recipes, npp_resampling_recipes,
          npp_sensor_recipes, npp_inspection_recipes}) {
      for (const NppRecipe& recipe : recipes()) {
        if (serves(recipe, spec)) {
          peers.push_back(
              {"npp", recipe.way, [npp, recipe, &spec] { return recipe.make(*npp, spec); }});
        }
      }
    }
    return peers;
  };
}

} // namespace rowflow::bench
