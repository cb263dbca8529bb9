#pragma once

#include "operators/operator.hpp"
#include "operators/stage.hpp"

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rowflow::detail {

inline constexpr std::string_view kInputName = "in";

/// `NAME = FROM | STAGE | ...`
struct Statement {
  std::string name; ///< Empty if it has none.
  /// What its first stage takes. A stage that starts a statement, such as `load`, passes over it.
  std::string from{kInputName};
  /// It has the stages [first, end) of the script, which may be none.
  std::size_t first = 0;
  std::size_t end = 0;

  bool operator==(const Statement& other) const {
    return name == other.name && from == other.from && end == other.end;
  }
};

/// A chain, checked against the operator table. The last statement gives its output.
struct Script {
  std::vector<Statement> statements;
  std::vector<Stage> stages;    ///< In the order of the text.
  Effect effect = Effect::none; ///< On the way from the input to the output.

  /// Takes something, such as a format, from the input through every statement, and returns the
  /// output's. `step(stage, before, named)` gives it for a stage's result.
  template <class State, class Step> State follow(const State& input, const Step& step) const {
    std::map<std::string, State> named{{std::string(kInputName), input}};
    State state = input;
    for (const Statement& statement : statements) {
      state = named.at(statement.from);
      for (std::size_t i = statement.first; i < statement.end; ++i) {
        state = step(stages[i], state, named);
      }
      named.insert_or_assign(statement.name, state);
    }
    return state;
  }

  /// Null unless the statement has a statistic. Its last one is called as the statement is.
  [[nodiscard]] Stage* last_statistic(const Statement& statement);
  /// Once the statements are complete.
  void find_effect();
  /// The ports that the stages of `input` or of `output` name, each once.
  [[nodiscard]] std::vector<std::string> ports(std::string_view op) const;
  /// Has `next` work on this one's result. Its own names change where they would be in the way.
  void append(Script next);
  /// Text that parses to the same script.
  [[nodiscard]] std::string to_string() const;
};

/// The path of text such as `@edges.chain`. Nothing for any other text.
std::optional<std::string> chain_file_in(std::string_view text);

/// Reads chain text, or the file that `@path` names. There is always at least one statement.
Script parse_script(std::string_view text, const Resolver& resolver = nullptr);

/// The frame with the packing that the chain names, if it names one.
ImageInfo as_read(const Script& script, ImageInfo input);

/// The graph of a chain. Throws if the frame is invalid or a stage does not fit it.
Graph lower(const Script& script, const ImageInfo& input);

} // namespace rowflow::detail
