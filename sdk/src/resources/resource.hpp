#pragma once

#include "resources/picture.hpp"

#include <rowflow/chain.hpp>

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <typeindex>
#include <typeinfo>

namespace rowflow::detail {

/// What a file must hold, so that one that cannot is refused before it is read whole.
enum class Contents { text, calibration, map };

/// A file that a stage names. It is fetched when first needed and then kept, so that all plans of a
/// chain agree on it. Any thread may call.
class Resource {
public:
  /// With no resolver, `name` is a file's. A relative one is taken from `folder`, or with none from
  /// the working directory.
  Resource(std::string name, std::string folder, Resolver resolver)
      : name_(std::move(name)), folder_(std::move(folder)), resolver_(std::move(resolver)) {}

  [[nodiscard]] std::shared_ptr<const std::string> bytes(Contents contents);
  [[nodiscard]] std::shared_ptr<const Picture> picture();
  [[nodiscard]] const std::string& name() const { return name_; }
  /// Nothing if a resolver gives its bytes.
  [[nodiscard]] std::optional<std::string> path() const;

  /// What `make` gives, which is slow. The latest of each type is kept for the next plan with the
  /// same `key`. `make` runs under the lock, so it must not call this resource.
  template <class Result, class Make>
  std::shared_ptr<const Result> derived(const std::string& key, const Make& make) {
    const std::lock_guard lock(mutex_);
    Derived& latest = derived_[typeid(Result)];
    if (!latest.result || key != latest.key) {
      latest.result = std::make_shared<const Result>(make());
      latest.key = key;
    }
    return std::static_pointer_cast<const Result>(latest.result);
  }

private:
  struct Derived {
    std::string key;
    std::shared_ptr<const void> result;
  };

  std::string name_;
  std::string folder_;
  Resolver resolver_;
  std::mutex mutex_;
  std::shared_ptr<const std::string> bytes_;
  std::shared_ptr<const Picture> picture_;
  std::map<std::type_index, Derived> derived_;
};

} // namespace rowflow::detail
