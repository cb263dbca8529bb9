#include "common/chain_slot.hpp"

#include <rowflow/error.hpp>

#include <utility>
#include <vector>

namespace rowflow::gst {

ChainSlot::Setting ChainSlot::parse(const std::string& text) const {
  auto setting = std::make_shared<ChainSetting>();
  setting->text = text;
  try {
    Chain chain = Chain::parse(text);
    if (const std::vector<std::string> inputs = chain.inputs();
        !inputs.empty() && !has_further_inputs_) {
      throw Error(ErrorCode::invalid_chain,
                  "the chain has input(" + inputs.front() +
                      "), and rowflow has only one input. Use rowflowmix, whose pad sink_" +
                      inputs.front() + " takes it.");
    }
    if (const std::vector<std::string> outputs = chain.outputs(); !outputs.empty()) {
      throw Error(ErrorCode::invalid_chain,
                  "the chain has output(" + outputs.front() +
                      "), and the element has only one output. Put a tee first, and an element "
                      "for each result after it.");
    }
    setting->chain = std::move(chain);
  } catch (const Error&) {
    setting->parse_error = std::current_exception();
  }
  return setting;
}

void ChainSlot::set(const std::string& text) {
  Setting setting = parse(text);
  const std::lock_guard lock(mutex_);
  if (setting->parse_error && phase_ != Phase::stopped) {
    std::rethrow_exception(setting->parse_error);
  }
  if (phase_ == Phase::claimed) {
    waiting_ = std::move(setting);
  } else {
    current_ = std::move(setting);
  }
}

std::string ChainSlot::text() const {
  const std::lock_guard lock(mutex_);
  return (waiting_ ? waiting_ : current_)->text;
}

ChainSlot::Setting ChainSlot::current() const {
  const std::lock_guard lock(mutex_);
  return current_;
}

void ChainSlot::start() {
  const std::lock_guard lock(mutex_);
  if (current_->parse_error) {
    std::rethrow_exception(current_->parse_error);
  }
  phase_ = Phase::started;
}

void ChainSlot::stop() {
  const std::lock_guard lock(mutex_);
  phase_ = Phase::stopped;
  if (waiting_) {
    current_ = std::exchange(waiting_, nullptr);
  }
}

ChainSlot::Setting ChainSlot::claim() {
  const std::lock_guard lock(mutex_);
  phase_ = Phase::claimed;
  return current_;
}

ChainSlot::Setting ChainSlot::waiting() const {
  const std::lock_guard lock(mutex_);
  return waiting_;
}

void ChainSlot::accept(const Setting& setting, const Chain& planned) {
  Setting accepted = std::make_shared<ChainSetting>(ChainSetting{setting->text, planned, nullptr});
  const std::lock_guard lock(mutex_);
  if (planned.hides_regions()) {
    last_mask_ = accepted;
  }
  current_ = std::move(accepted);
  stop_waiting_for(setting);
}

Chain ChainSlot::anchored(const Chain& chain, const ImageInfo& input) const {
  const std::lock_guard lock(mutex_);
  return chain.anchored(input, last_mask_ ? &*last_mask_->chain : nullptr);
}

void ChainSlot::reject(const Setting& setting) {
  const std::lock_guard lock(mutex_);
  stop_waiting_for(setting);
}

void ChainSlot::stop_waiting_for(const Setting& setting) {
  // A newer chain may have been set while this one was being planned.
  if (waiting_ == setting) {
    waiting_.reset();
  }
}

} // namespace rowflow::gst
