#pragma once

#include <rowflow/chain.hpp>

#include <exception>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

namespace rowflow::gst {

/// One value of the `chain` property.
struct ChainSetting {
  std::string text;
  std::optional<Chain> chain;
  std::exception_ptr parse_error; ///< Why there is no chain.
};

/// Hands chains from the application's threads to the streaming thread. Once that thread has
/// claimed one, the next waits until it is accepted or rejected. Any thread may call.
class ChainSlot {
public:
  using Setting = std::shared_ptr<const ChainSetting>;

  static constexpr const char* kDefaultText = "copy";

  /// Chains with `input` count as not parsing, unless the element has pads for them.
  explicit ChainSlot(bool has_further_inputs) : has_further_inputs_(has_further_inputs) {}

  /// While started, text that does not parse throws and changes nothing. While stopped there may
  /// be no bus to tell yet, so `start` throws instead.
  void set(const std::string& text);
  /// The last text that was set and not rejected.
  [[nodiscard]] std::string text() const;
  /// It always has a chain while started.
  [[nodiscard]] Setting current() const;

  void start();
  /// A chain that was still waiting becomes current.
  void stop();

  /// Returns the current chain, and makes later ones wait.
  Setting claim();
  /// Null if no chain waits.
  [[nodiscard]] Setting waiting() const;
  /// Makes it current, with the chain as it was planned: with its files read and regions anchored.
  void accept(const Setting& setting, const Chain& planned);
  void reject(const Setting& setting);

  /// `chain`, with its lists of regions tied to the size at which the element first used them,
  /// which for a new list is that of `input`.
  [[nodiscard]] Chain anchored(const Chain& chain, const ImageInfo& input) const;

private:
  enum class Phase { stopped, started, claimed };

  [[nodiscard]] Setting parse(const std::string& text) const;
  void stop_waiting_for(const Setting& setting);

  bool has_further_inputs_;
  mutable std::mutex mutex_; // No other lock is taken while this one is held.
  Phase phase_ = Phase::stopped;
  Setting current_ = parse(kDefaultText);
  Setting waiting_;
  Setting
      last_mask_; ///< It outlasts other chains and a stop, since a mask may be switched on again.
};

} // namespace rowflow::gst
