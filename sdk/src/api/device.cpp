#include "backends/engine.hpp"
#include "backends/user/user_code.hpp"
#include "common/access.hpp"
#include "common/edge.hpp"
#include "common/enum_names.hpp"
#include "common/text.hpp"

#include <rowflow/device.hpp>

namespace rowflow {
namespace {

constexpr detail::EnumNames<Backend, 4> kBackends{"Backend", {"auto", "cuda", "reference", "cpu"}};

std::shared_ptr<detail::Engine> open_cuda(const DeviceOptions& options) {
  std::string why_not;
  if (std::shared_ptr<detail::Engine> engine = detail::try_open_cuda(options, why_not)) {
    return engine;
  }
  throw Error(ErrorCode::unavailable, why_not);
}

/// Names the back end in what `open` throws.
template <class Open>
std::shared_ptr<detail::Engine> open_by_name(const DeviceOptions& options, Open open) {
  try {
    return open(options);
  } catch (const Error& error) {
    detail::fail(error.code(), "the ", to_string(options.backend),
                 " back end cannot run: ", error.what());
  }
}

} // namespace

std::string_view to_string(Backend backend) try {
  return kBackends.name_of(backend);
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

Backend parse_backend(std::string_view name) try {
  if (const std::optional<Backend> backend = kBackends.find(name)) {
    return *backend;
  }
  detail::fail(ErrorCode::invalid_argument, "there is no back end '", name,
               "'. Use auto, cuda for the GPU, cpu, or reference for the plain definition.");
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

struct Device::Impl {
  std::shared_ptr<detail::Engine> engine;
  std::string fallback_reason{};
};

const std::shared_ptr<detail::Engine>& detail::Access::engine(const Device& device) {
  return device.impl_->engine;
}

Device detail::Access::device(std::shared_ptr<Engine> engine) {
  return Device(std::make_unique<Device::Impl>(Device::Impl{std::move(engine)}));
}

Device Device::open(Backend backend) try {
  DeviceOptions options;
  options.backend = backend;
  return open(options);
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

Device Device::open(const DeviceOptions& options) try {
  kBackends.validate(options.backend);
  if (options.threads < 0 || options.threads > kMaxThreads) {
    detail::fail(ErrorCode::invalid_argument, "cannot use ", options.threads,
                 " threads; give 1 to ", kMaxThreads, ", or 0 for one on each core");
  }
  switch (options.backend) {
  case Backend::reference:
    return detail::Access::device(detail::open_reference());
  case Backend::cpu:
    return detail::Access::device(open_by_name(options, detail::open_cpu));
  case Backend::cuda:
    return detail::Access::device(open_by_name(options, open_cuda));
  case Backend::automatic:
    break;
  }
  std::string reason;
  try {
    if (std::shared_ptr<detail::Engine> engine = detail::try_open_cuda(options, reason)) {
      return detail::Access::device(std::move(engine));
    }
  } catch (const Error& error) {
    reason = error.what();
  }
  try {
    return Device(std::make_unique<Impl>(Impl{detail::open_cpu(options), reason}));
  } catch (const Error& error) {
    reason += detail::concat(" The cpu back end cannot run either: ", error.what());
  }
  return Device(std::make_unique<Impl>(Impl{detail::open_reference(), reason}));
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

Device::Device(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Device::Device(Device&& other) noexcept = default;
Device& Device::operator=(Device&& other) noexcept = default;
Device::~Device() = default;

Backend Device::backend() const { return impl_->engine->backend(); }
const std::string& Device::name() const { return impl_->engine->name(); }
const std::string& Device::fallback_reason() const { return impl_->fallback_reason; }

std::vector<Finding> diagnose() try {
  std::vector<Finding> findings = detail::diagnose_cuda();
  const std::vector<Finding> nvmm = detail::diagnose_nvmm();
  findings.insert(findings.end(), nvmm.begin(), nvmm.end());
  findings.push_back(detail::diagnose_host_compiler());
  return findings;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

std::string_view version() { return ROWFLOW_VERSION; }

} // namespace rowflow
