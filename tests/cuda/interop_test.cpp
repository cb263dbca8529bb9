// Living beside an application's own CUDA code: its streams, graphs, contexts and threads.

#include "backends/cuda/driver/memory.hpp"
#include "support/catch.hpp"
#include "support/gpu.hpp"
#include "support/images.hpp"

#include <rowflow/rowflow.hpp>

#include <future>

namespace rowflow::test {
namespace {

using namespace detail::cuda;

constexpr ImageInfo kSharedFrame{Format::gray8, 1920, 1080};
constexpr const char* kSharedChain = "blur | histogram";

/// What the application has of its own.
struct Application {
  [[nodiscard]] Owned<CUstream> make_stream() const {
    return context->make(driver.create_stream, driver.destroy_stream, CU_STREAM_NON_BLOCKING);
  }

  [[nodiscard]] CUcontext current_context() const {
    CUcontext current = nullptr;
    Call<CUcontext*>(find, "cuCtxGetCurrent")(&current);
    return current;
  }

  SymbolFinder find = installed_driver();
  std::shared_ptr<const Context> context = std::make_shared<const Context>(find, DeviceOptions());
  const Driver& driver = context->driver;
};

Image noise(const Device& device, Memory memory, std::uint32_t seed) {
  Random random(seed);
  Image image(device, kSharedFrame, memory);
  copy(device, make_image(kSharedFrame, Content::noise, random), image);
  return image;
}

} // namespace

TEST_CASE("A frame runs in order with the caller's work on its stream", "[gpu]") {
  if (const std::optional<Device> gpu = open_gpu()) {
    const Application app;
    const Owned<CUstream> stream = app.make_stream();
    const Image source = noise(*gpu, Memory::mapped, 1);
    Image input = noise(*gpu, Memory::device, 2);
    Image output(*gpu, kSharedFrame, Memory::device);
    Image result(*gpu, kSharedFrame, Memory::mapped);
    Filter filter(*gpu, Chain::parse(kSharedChain), kSharedFrame);

    const Context::Scope scope(*app.context);
    queue_copy(app.driver, source, input, stream.get());
    filter.submit(input, output, SubmitOptions().on_stream(stream.get()));
    queue_copy(app.driver, output, result, stream.get());
    app.driver.wait_for_stream(stream.get());
    CHECK(differences(result, run_reference(kSharedChain, source)).empty());
  }
}

TEST_CASE("Frames on different streams keep their statistics apart", "[gpu]") {
  if (const std::optional<Device> gpu = open_gpu()) {
    const Application app;
    const Owned<CUstream> streams[] = {app.make_stream(), app.make_stream(), nullptr};
    const Image inputs[] = {noise(*gpu, Memory::mapped, 1), noise(*gpu, Memory::mapped, 2)};
    Statistics right[2];
    run_reference(kSharedChain, inputs[0], right[0]);
    run_reference(kSharedChain, inputs[1], right[1]);
    Image output(*gpu, kSharedFrame, Memory::device);
    Filter filter(*gpu, Chain::parse(kSharedChain), kSharedFrame);

    std::vector<Ticket> tickets;
    for (int i = 0; i < 24; ++i) {
      const SubmitOptions options =
          i % 4 == 3 ? SubmitOptions() : SubmitOptions().on_stream(streams[i % 4].get());
      tickets.push_back(filter.submit(inputs[i % 2], output, options));
    }
    for (std::size_t i = 0; i < tickets.size(); ++i) {
      Statistics statistics;
      tickets[i].wait(statistics);
      CHECK(differences(statistics, right[i % 2]).empty());
    }
  }
}

TEST_CASE("A frame recorded into a graph runs each time that the graph does", "[gpu]") {
  const std::string chain =
      GENERATE(as<std::string>{}, kSharedChain, "motion(0.5) | autolevel(smoothing=0.5)");
  if (const std::optional<Device> gpu = open_gpu()) {
    const Application app;
    const Owned<CUstream> stream = app.make_stream();
    const SubmitOptions options = SubmitOptions().on_stream(stream.get());
    Image input(*gpu, kSharedFrame, Memory::mapped);
    Image output(*gpu, kSharedFrame, Memory::mapped);
    Image on_host(*gpu, kSharedFrame, Memory::host);
    Filter filter(*gpu, Chain::parse(chain), kSharedFrame);
    Filter reference(reference_device(), Chain::parse(chain), kSharedFrame);

    const Context::Scope scope(*app.context);
    Call<CUstream, CUstreamCaptureMode>(app.find, "cuStreamBeginCapture_v2")(
        stream.get(), CU_STREAM_CAPTURE_MODE_GLOBAL);
    CHECK_THROWS_WITH(filter.submit(input, on_host, options), mentions("use mapped or device"));
    CHECK_THROWS_WITH(filter.submit(input, output, options).wait(), mentions("CUDA graph"));
    CUgraph graph = nullptr;
    Call<CUstream, CUgraph*>(app.find, "cuStreamEndCapture")(stream.get(), &graph);
    const Owned<CUgraph> owned_graph(graph, Call<CUgraph>(app.find, "cuGraphDestroy").unchecked);
    CUgraphExec exec = nullptr;
    Call<CUgraphExec*, CUgraph, unsigned long long>(app.find,
                                                    "cuGraphInstantiateWithFlags")(&exec, graph, 0);
    const Owned<CUgraphExec> owned_exec(
        exec, Call<CUgraphExec>(app.find, "cuGraphExecDestroy").unchecked);

    for (const std::uint32_t seed : {1, 2, 3}) {
      copy(*gpu, noise(*gpu, Memory::host, seed), input);
      Call<CUgraphExec, CUstream>(app.find, "cuGraphLaunch")(exec, stream.get());
      app.driver.wait_for_stream(stream.get());
      reference.run(input, on_host);
      CHECK(differences(output, on_host).empty());
    }
  }
}

TEST_CASE("A filter works in the caller's context and leaves each thread's alone", "[gpu]") {
  if (open_gpu()) {
    const Application app;
    CUcontext own = nullptr;
    Call<CUcontext*, unsigned, CUdevice>(app.find, "cuCtxCreate_v2")(&own, 0, 0);
    const Owned<CUcontext> owned(own, Call<CUcontext>(app.find, "cuCtxDestroy_v2").unchecked);
    const auto context_after = [&](auto work) {
      return std::async(std::launch::async, [&] { return work(), app.current_context(); }).get();
    };

    for (void* given : {static_cast<void*>(own), static_cast<void*>(nullptr)}) {
      DeviceOptions options;
      options.backend = Backend::cuda;
      options.cuda_context = given;
      const Device device = Device::open(options);
      const Image source = noise(device, Memory::host, 3);
      const Image input = noise(device, Memory::device, 3);
      Image output(device, kSharedFrame, Memory::mapped);
      std::optional<Filter> filter;
      CHECK(context_after([&] {
              filter.emplace(device, Chain::parse(kSharedChain), kSharedFrame);
            }) == nullptr);
      CHECK(context_after([&] { filter->run(input, output); }) == nullptr);
      CHECK(context_after([&] { filter.reset(); }) == nullptr);
      CHECK(app.current_context() == own);
      CHECK(differences(output, run_reference(kSharedChain, source)).empty());

      CUcontext owner = nullptr;
      Call<void*, CUpointer_attribute, CUdeviceptr>(app.find, "cuPointerGetAttribute")(
          &owner, CU_POINTER_ATTRIBUTE_CONTEXT, device_address(input.view().planes[0].data));
      CHECK((owner == own) == (given == own));
    }
  }
}

} // namespace rowflow::test
