#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace rowflow::detail {

inline constexpr int kMaxMaskSide = 31;

using NumberRows = std::vector<std::vector<double>>;

/// An argument: as typed it is text or a list; once checked, text may have become a number.
using Argument = std::variant<std::string, double, NumberRows>;

/// One parameter of an operator: what it accepts, its default and its help.
struct Parameter {
  enum class Type {
    number,
    nonzero_number,
    integer,
    odd_integer,
    word,
    text,
    rectangle,
    rectangles,
    mask,
    list,
    file,
    table,
    image,
    formula,
    polygon
  };

  static Parameter number(std::string_view name, double min, double max, std::string_view help);
  static Parameter nonzero_number(std::string_view name, double largest, std::string_view help);
  static Parameter integer(std::string_view name, double min, double max, std::string_view help);
  static Parameter odd_integer(std::string_view name, int min, int max, std::string_view help);
  static Parameter choice(std::string_view name, std::vector<std::string_view> words,
                          std::string_view help);
  /// `true` or `false`, and false by default.
  static Parameter flag(std::string_view name, std::string_view help);
  static Parameter text(std::string_view name, std::string_view help);
  static Parameter rectangle(std::string_view name, std::string_view help);
  /// A row for each. They may reach outside the frame.
  static Parameter rectangles(std::string_view name, std::string_view help);
  /// Rows of weights, with odd sides.
  static Parameter mask(std::string_view name, std::string_view help);
  /// One of `counts` numbers, in any rows. A single one needs no brackets.
  static Parameter list(std::string_view name, std::vector<int> counts, double min, double max,
                        std::string_view help);
  static Parameter file(std::string_view name, std::string_view help);
  /// A list of any length, or a file.
  static Parameter table(std::string_view name, std::string_view help);
  /// A statement's name, or a picture file.
  static Parameter image(std::string_view name, std::string_view help);
  /// The text of an expression.
  static Parameter formula(std::string_view name, std::string_view help);
  /// A row for each corner.
  static Parameter polygon(std::string_view name, std::string_view help);

  /// Makes it optional. A default that is not of the parameter's type, such as `none` for a number,
  /// becomes a word that the parameter accepts.
  [[nodiscard]] Parameter or_default(std::string_view typed) const;
  /// Lets a choice also be a file's name. That must have a dot or a slash, so that a misspelt word
  /// is still refused as one.
  [[nodiscard]] Parameter or_file() const;
  /// Lets a number also be an `image`.
  [[nodiscard]] Parameter or_image() const;
  /// Lets it also be this word.
  [[nodiscard]] Parameter or_word(std::string_view word) const;
  /// Marks it as a kernel argument, which can change between frames with no compile.
  [[nodiscard]] Parameter adjustable() const;

  [[nodiscard]] bool names_file() const {
    return type == Type::file || type == Type::table || takes_file;
  }
  /// Whether a checked argument is a file's name, and not one of the words.
  [[nodiscard]] bool is_file_name(const std::string& argument) const;
  /// The checked form of an argument, or nothing if the parameter does not accept it.
  [[nodiscard]] std::optional<Argument> check(const Argument& argument) const;
  /// What it accepts, in words.
  [[nodiscard]] std::string accepts() const;
  /// An argument that it does not accept, in words. Of a mask, only what is wrong with it.
  [[nodiscard]] std::string describe_refused(const Argument& argument) const;

  std::string_view name;
  Type type = Type::number;
  std::string_view help;
  double min = 0;
  double max = 0;
  std::vector<std::string_view> words{};
  std::optional<Argument> default_value{};
  bool is_adjustable = false;
  std::vector<int> counts{};
  bool takes_file = false;
  bool takes_image = false;
};

/// Those of a list, row after row, or the one number.
std::vector<double> numbers_in(const Argument& value);

/// Text that parses back to the value.
std::string to_text(const Argument& value);

} // namespace rowflow::detail
