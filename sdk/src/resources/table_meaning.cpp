#include "resources/table_meaning.hpp"

#include "common/arithmetic.hpp"
#include "common/text.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace rowflow::detail {
namespace {

using TableColumn = std::vector<double>;

/// A table taken apart.
struct TableColumns {
  TableColumn index;               ///< Empty if it has none.
  std::vector<TableColumn> values; ///< One, or R, G and B.
};

TableColumn column_of(const Table& table, std::size_t column) {
  TableColumn numbers;
  for (std::size_t i = column; i < table.numbers.size(); i += table.columns) {
    numbers.push_back(table.numbers[i]);
  }
  return numbers;
}

bool rises_strictly(const TableColumn& numbers) {
  return numbers.size() > 1 && std::adjacent_find(numbers.begin(), numbers.end(),
                                                  std::greater_equal<>()) == numbers.end();
}

bool is_evenly_spaced(const TableColumn& numbers) {
  const double step = numbers[1] - numbers[0];
  return std::adjacent_find(numbers.begin(), numbers.end(), [&](double a, double b) {
           return std::abs(b - a - step) > 1e-3 * step;
         }) == numbers.end();
}

bool is_opaque_alpha(const TableColumn& numbers) {
  return (numbers[0] == 1 || numbers[0] == 255) &&
         std::count(numbers.begin(), numbers.end(), numbers[0]) ==
             static_cast<std::ptrdiff_t>(numbers.size());
}

/// The column whose heading is such as R, Red or RGB_r.
std::optional<std::size_t> column_named(const Table& table, std::string_view color) {
  for (std::size_t i = 0; i < table.heading.size(); ++i) {
    const std::string_view name = table.heading[i];
    const std::string_view last_word = name.substr(name.find_last_of("_ ") + 1);
    if (last_word == color || last_word == color.substr(0, 1)) {
      return i;
    }
  }
  return std::nullopt;
}

std::optional<std::size_t> index_column(const Table& table) {
  for (const char* name : {"index", "input", "in", "x"}) {
    const auto found = std::find(table.heading.begin(), table.heading.end(), name);
    if (found != table.heading.end()) {
      return found - table.heading.begin();
    }
  }
  return std::nullopt;
}

/// Nothing if its rows are not R, G and B, with perhaps an index before and alpha after.
std::optional<TableColumns> color_columns(const Table& table) {
  const std::size_t count = table.columns;
  const std::optional<std::size_t> index = index_column(table);
  if (count < (index ? 4 : 3) || count > 5) {
    return std::nullopt;
  }
  const TableColumn first = column_of(table, index.value_or(0));
  const auto red = column_named(table, "red");
  const auto green = column_named(table, "green");
  const auto blue = column_named(table, "blue");
  if (red && green && blue) {
    const bool has_index = (index || std::min({*red, *green, *blue}) > 0) && rises_strictly(first);
    if (index && !has_index) {
      return std::nullopt;
    }
    return TableColumns{
        has_index ? first : TableColumn{},
        {column_of(table, *red), column_of(table, *green), column_of(table, *blue)}};
  }
  const std::size_t used =
      count - (count > 3 && is_opaque_alpha(column_of(table, count - 1)) ? 1 : 0);
  if (used == 5 || (used == 4 && !rises_strictly(first))) {
    return std::nullopt;
  }
  return TableColumns{
      used == 4 ? first : TableColumn{},
      {column_of(table, used - 3), column_of(table, used - 2), column_of(table, used - 1)}};
}

/// Three long rows are R, G and B, as MATLAB and NumPy may transpose them.
std::optional<TableColumns> color_rows(const Table& table) {
  if (table.columns <= 5 || table.numbers.size() != 3 * table.columns) {
    return std::nullopt;
  }
  TableColumns rows;
  for (auto row = table.numbers.begin(); row != table.numbers.end(); row += table.columns) {
    rows.values.emplace_back(row, row + table.columns);
  }
  return rows;
}

/// A frame that uses only some of its bits needs entries only for those.
bool is_one_for_each_sample(std::size_t count, const TableLevels& levels) {
  return count == levels.max + std::size_t{1} || count == levels.greatest + std::size_t{1};
}

/// Entries may be laid out in rows of any length, so 128 pairs are as many numbers as 256 entries.
TableColumns columns_for(const Table& table, const TableLevels& levels) {
  const std::size_t count = table.numbers.size();
  TableColumns plain{{}, {table.numbers}};
  const bool has_rows = count > table.columns;
  const bool is_full = table.heading.empty() && is_one_for_each_sample(count, levels);
  // A lost cell must not turn a few columns into one long curve.
  if (!is_full && table.longest_row > 0 && table.longest_row <= 5) {
    fail(ErrorCode::invalid_chain, "some of the table's lines have ", table.longest_row,
         " numbers, and some have fewer");
  }
  const bool is_one_curve = is_full && std::is_sorted(table.numbers.begin(), table.numbers.end());
  const std::size_t index = index_column(table).value_or(0);
  if (const TableColumn first = column_of(table, index);
      table.columns == 2 && rises_strictly(first)) {
    if (is_one_curve && is_evenly_spaced(first)) {
      fail(ErrorCode::invalid_chain, "the table's ", first.size(),
           " lines may each be an index "
           "and a value, or two entries. Put a heading such as 'index value' above them, or write "
           "one entry on each line.");
    }
    return is_one_curve ? plain : TableColumns{first, {column_of(table, 1 - index)}};
  }
  if (!has_rows || is_one_curve) {
    return plain;
  }
  std::optional<TableColumns> colors = color_columns(table);
  colors = colors ? colors : color_rows(table);
  if (colors && !(is_full && (colors->index.empty() || !is_evenly_spaced(colors->index)))) {
    return *colors;
  }
  if (!is_full && table.columns > 1 && table.columns <= 5) {
    fail(ErrorCode::invalid_chain, "the table has ", table.columns,
         " columns. They must be a value, or R, G and B, perhaps after an index that rises from "
         "each line to the next.");
  }
  return plain;
}

double largest_in(const TableColumns& table) {
  double largest = -HUGE_VAL;
  for (const TableColumn& column : table.values) {
    largest = std::max(largest, *std::max_element(column.begin(), column.end()));
  }
  return largest;
}

/// A fitted curve may overshoot 1. A full table of only 0 and 1 makes a mask, of stored values.
bool runs_to_one(const TableColumns& table) {
  const std::size_t count = table.values[0].size();
  const bool is_whole_numbers =
      std::all_of(table.values.begin(), table.values.end(), [](const TableColumn& column) {
        return std::all_of(column.begin(), column.end(), is_whole);
      });
  const bool names_samples = table.index.empty() ? count >= 256 : table.index.back() > 1;
  return count > 1 && largest_in(table) < 2 && !(is_whole_numbers && names_samples);
}

/// Linear between entries, and level beyond the ends. With no index they are at 0, 1, 2 and so on.
double interpolated(const TableColumn& index, const TableColumn& values, double at) {
  if (!index.empty()) {
    const std::size_t above = std::clamp<std::size_t>(
        std::upper_bound(index.begin(), index.end(), at) - index.begin(), 1, index.size() - 1);
    at = above - 1 + (at - index[above - 1]) / (index[above] - index[above - 1]);
  }
  at = at > 0 ? std::min<double>(at, values.size() - 1) : 0;
  const auto below = static_cast<std::size_t>(at);
  return at == below ? values[below]
                     : (1 - (at - below)) * values[below] + (at - below) * values[below + 1];
}

/// The value at a fraction of the way from the first entry to the last.
double along_table(const TableColumn& index, const TableColumn& values, double fraction) {
  return interpolated(index, values,
                      index.empty() ? fraction * (values.size() - 1)
                                    : index.front() + fraction * (index.back() - index.front()));
}

/// The index may stop short of an end by less than its own step, as 0, 2, 4 ... 254 does.
void require_index_covers(const TableColumn& index, double low, double high) {
  const std::size_t last = index.size() - 1;
  const double most = (high - low) / 16;
  if (index[0] - low > std::min((index[1] - index[0]) * 0.999, most) ||
      high - index[last] > std::min((index[last] - index[last - 1]) * 0.999, most) ||
      index[last] > 2 * high) {
    fail(ErrorCode::invalid_chain,
         "the table's lines are an index and a value. The index runs "
         "from ",
         format_number(index[0]), " to ", format_number(index[last]),
         ", and this frame needs it from ", low, " to ", high);
  }
}

double fraction_of(int sample, const TableLevels& levels) {
  return static_cast<double>(sample - levels.black) / (levels.white - levels.black);
}

double stored_level(double fraction, const TableLevels& levels) {
  return levels.black + std::clamp(fraction, 0.0, 1.0) * (levels.white - levels.black);
}

TableColumn for_each_sample(const TableLevels& levels, const std::function<double(int)>& result) {
  TableColumn results(levels.max + 1);
  for (int sample = 0; sample <= levels.max; ++sample) {
    results[sample] = result(sample);
  }
  return results;
}

void require_stored_values(const TableColumns& table, const TableLevels& levels) {
  for (const TableColumn& values : table.values) {
    if (table.index.empty() && !is_one_for_each_sample(values.size(), levels)) {
      fail(ErrorCode::invalid_chain, "the table has ", values.size(), " entries, and ",
           std::log2(levels.greatest + 1), "-bit samples need ", levels.greatest + 1,
           ". Only a table from 0 to 1, or one with an index, may have any number.");
    }
    const auto wrong = std::find_if(values.begin(), values.end(), [&](double entry) {
      return !(entry >= 0 && entry <= levels.max);
    });
    if (wrong != values.end()) {
      const std::size_t at = wrong - values.begin();
      fail(ErrorCode::invalid_chain, "the table's entry for ",
           format_number(table.index.empty() ? at : table.index[at]), " is ", format_number(*wrong),
           "; entries must be from 0 to ", levels.max);
    }
  }
}

/// For each column, the result for each stored value.
std::vector<TableColumn> results_of(TableColumns table, const TableLevels& levels) {
  const bool is_relative = runs_to_one(table);
  TableColumn& index = table.index;
  // Spreadsheets, MATLAB and R count lines from 1.
  if (!index.empty() && index.front() == 1 && index.back() == index.size() && index.size() >= 256) {
    index.clear();
  }
  const bool has_relative_index = !index.empty() && index.back() < 2;
  if (!is_relative) {
    require_stored_values(table, levels);
  } else if (const double least = *std::min_element(table.values[0].begin(), table.values[0].end());
             least <= -0.5) {
    fail(ErrorCode::invalid_chain, "the table has ", format_number(least),
         "; entries must be from 0 to 1, or from 0 to ", levels.max);
  }
  if (!index.empty() && (has_relative_index || !is_relative)) {
    require_index_covers(index, has_relative_index ? 0 : levels.black,
                         has_relative_index ? 1 : levels.white);
  } else if (!index.empty()) {
    require_index_covers(index, 0, index.back());
  }
  std::vector<TableColumn> results;
  results.reserve(table.values.size());
  for (const TableColumn& values : table.values) {
    results.push_back(for_each_sample(levels, [&](int sample) {
      const double fraction = fraction_of(sample, levels);
      const double value = has_relative_index ? interpolated(index, values, fraction)
                           : is_relative      ? along_table(index, values, fraction)
                                              : interpolated(index, values, sample);
      return is_relative ? stored_level(value, levels) : value;
    }));
  }
  return results;
}

double curve_at(const ColorTable& table, const TableColumn& values, std::size_t channel,
                double at) {
  const double low = table.domain_min[channel];
  return along_table({}, values, (at - low) / (table.domain_max[channel] - low));
}

std::vector<TableColumn> channels_in(const ColorTable& table) {
  std::vector<TableColumn> channels(3);
  for (const std::array<float, 3>& entry : table.entries) {
    for (std::size_t channel = 0; channel < 3; ++channel) {
      channels[channel].push_back(entry[channel]);
    }
  }
  return channels;
}

template <class Three> bool are_alike(const Three& values) {
  return std::equal(values.begin() + 1, values.end(), values.begin());
}

} // namespace

std::variant<std::vector<double>, ColorTable> look_up_table(const TableFile& file,
                                                            const TableLevels& levels) {
  if (const auto* colors = std::get_if<ColorTable>(&file)) {
    const std::vector<TableColumn> channels = channels_in(*colors);
    if (colors->is_cube || !are_alike(channels) || !are_alike(colors->domain_min) ||
        !are_alike(colors->domain_max)) {
      return *colors;
    }
    return for_each_sample(levels, [&](int sample) {
      return stored_level(curve_at(*colors, channels[0], 0, fraction_of(sample, levels)), levels);
    });
  }
  const TableColumns columns = columns_for(std::get<Table>(file), levels);
  if (are_alike(columns.values)) {
    return results_of({columns.index, {columns.values[0]}}, levels).front();
  }
  // Its values are those of RGB, which has the full range whatever the frame's is.
  const int white = levels.greatest;
  const std::vector<TableColumn> results = results_of(columns, {0, white, levels.max});
  ColorTable colors{false, white + 1};
  for (int i = 0; i <= white; ++i) {
    const auto part = [&](int channel) { return static_cast<float>(results[channel][i] / white); };
    colors.entries.push_back({part(0), part(1), part(2)});
  }
  return colors;
}

std::vector<std::array<std::uint8_t, 3>> palette_colors(const TableFile& file) {
  const auto* curves = std::get_if<ColorTable>(&file);
  if (curves != nullptr && curves->is_cube) {
    fail(ErrorCode::invalid_chain, "a 3-D table turns colours into colours, so it is for lut");
  }
  std::optional<TableColumns> table = curves != nullptr ? TableColumns{{}, channels_in(*curves)}
                                                        : color_columns(std::get<Table>(file));
  table = table ? table : color_rows(std::get<Table>(file));
  if (!table || table->values[0].size() < 2) {
    fail(ErrorCode::invalid_chain,
         "a palette needs two or more lines of red, green and blue, with or without a rising "
         "index before them");
  }
  const double full = curves != nullptr || largest_in(*table) < 2 ? 1 : 255;
  for (const TableColumn& column : table->values) {
    const auto [least, most] = std::minmax_element(column.begin(), column.end());
    if (curves == nullptr && (*least <= -0.5 || *most > 255.5)) {
      fail(ErrorCode::invalid_chain, "the palette has ",
           format_number(*most > 255.5 ? *most : *least),
           "; its values must be from 0 to 255, or from 0 to 1");
    }
  }
  std::vector<std::array<std::uint8_t, 3>> colors(
      std::clamp<std::size_t>(table->values[0].size(), 256, 65536));
  for (std::size_t i = 0; i < colors.size(); ++i) {
    const double fraction = static_cast<double>(i) / (colors.size() - 1);
    for (std::size_t channel = 0; channel < 3; ++channel) {
      const TableColumn& values = table->values[channel];
      const double value = curves != nullptr ? curve_at(*curves, values, channel, fraction)
                                             : along_table(table->index, values, fraction);
      colors[i][channel] = std::lround(std::clamp(value / full, 0.0, 1.0) * 255);
    }
  }
  return colors;
}

} // namespace rowflow::detail
