#pragma once

#include "operators/computation.hpp"

#include <map>
#include <optional>
#include <vector>

namespace rowflow::detail {

/// R, G and B from 0 up, in as many bits as the image has. Gray stays one channel.
const Value& as_rgb(Graph& graph, const Value& image);

/// Turns formulas into the terms of one expression. It adds the conversions and the readings of
/// statistics that they need to the graph.
class TermWriter {
public:
  /// `is_rgb` says that the channels to be computed are R, G and B, and not gray or Y, U and V.
  TermWriter(Graph& graph, const Computation& computation, const Value& piped, bool is_rgb);

  /// The term for one channel. It may be a condition.
  int write(const Formula& formula, int channel);

  TermList terms;
  std::vector<float> parameters;
  /// By the `input` of a term. Some may be read by no term that leads to a result.
  std::vector<Input> inputs;
  /// Whether an input is the piped image, or was converted from it.
  [[nodiscard]] bool is_of_piped(const Input& input) const;
  /// Whether the texts' values are those of limited range. The piped image decides if its samples
  /// or its levels are read, and else the named images whose stored samples are.
  [[nodiscard]] bool is_in_limited_range() const;
  /// A condition that holds where the piped image, or any sample that is read, has no reading.
  int write_is_hole();

private:
  int write_call(const FormulaTerm& call, const std::vector<int>& numbers);
  int write_name(const FormulaTerm& name, int channel);
  int write_plain(const std::string& word, int channel);
  int write_own_channel(const Value& image, const FormulaTerm& place, int channel);
  int write_channel(const Value& image, const FormulaTerm& place, const std::string& name);
  int write_hsv(const Value& rgb, const FormulaTerm& place, const std::string& name);
  int write_field(const Named& named, const FormulaTerm& name, int channel);
  int sample(const Value& image, const FormulaTerm& place, int channel);
  /// `form` is the image as it is read.
  void note_range(const Value& image, const Value& form);
  int parameter(const std::string& name, double value);
  int input_number(const Value& value, Input::Part part);
  const Value& rgb_of(const Value& image);
  const Value& luma_of(const Value& image);

  Graph& graph_;
  const Computation& computation_;
  const Value& piped_;
  bool is_rgb_;
  bool reads_stored_ = false;
  std::optional<bool> are_others_limited_;
  std::map<int, float> holes_; ///< By the term of each sample that may be one.
  std::map<std::string, int> parameter_numbers_;
  std::map<const Value*, const Value*> rgb_;
  std::map<const Value*, const Value*> luma_;
};

} // namespace rowflow::detail
