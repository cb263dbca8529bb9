#include "common/ports.hpp"

#include "common/commands.hpp"
#include "common/text.hpp"
#include "raw/raw_frame.hpp"

#include <strings.h>

#include <algorithm>
#include <cctype>
#include <sstream>

namespace rowflow::cli {
namespace {

bool has_port(const std::vector<PortArgument>& ports, const std::string& name) {
  return std::any_of(ports.begin(), ports.end(),
                     [&](const PortArgument& port) { return port.name == name; });
}

ImageInfo described_frame(const PortArgument& port) {
  RawArguments raw;
  std::istringstream words(port.value);
  bool is_valid = std::getline(words, raw.format, ':') && std::getline(words, raw.size, ':');
  for (std::string word; std::getline(words, word, ':');) {
    const bool is_matrix = word == "bt601" || word == "bt709" || word == "bt2020";
    is_valid = is_valid && (is_matrix || word == "limited" || word == "full");
    (is_matrix ? raw.matrix : raw.range) = word;
  }
  if (!is_valid) {
    throw UsageError(concat("--input must be like ", port.name, "=nv12:1920x1080 or ", port.name,
                            "=nv12:1920x1080:bt601:full, not '", port.name, '=', port.value, '\''));
  }
  return frame_from(raw);
}

} // namespace

bool names_port(const std::string& argument) {
  const auto end = std::find_if(argument.begin(), argument.end(),
                                [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; });
  return end != argument.begin() && end != argument.end() && *end == '=';
}

std::vector<PortArgument> ports_from(const std::vector<std::string>& arguments,
                                     const std::vector<std::string>& names,
                                     const std::string& role) {
  std::vector<PortArgument> ports;
  for (const std::string& argument : arguments) {
    const std::size_t equals = argument.find('=');
    if (!names_port(argument) || equals + 1 == argument.size()) {
      throw UsageError(
          concat("--", role, " needs a name of the chain, = and a value, not '", argument, "'."));
    }
    const std::string typed = argument.substr(0, equals);
    const auto name = std::find_if(names.begin(), names.end(), [&](const std::string& known) {
      return strcasecmp(known.c_str(), typed.c_str()) == 0;
    });
    if (name == names.end()) {
      std::string known;
      for (const std::string& one : names) {
        known += (known.empty() ? " It has: " : ", ") + one;
      }
      throw UsageError(
          concat("the chain has no ", role, '(', typed, ").", known, known.empty() ? "" : "."));
    }
    if (has_port(ports, *name)) {
      throw UsageError(concat("--", role, ' ', *name, "= is given twice."));
    }
    ports.push_back({*name, argument.substr(equals + 1)});
  }
  return ports;
}

void require_all(const std::vector<PortArgument>& ports, const std::vector<std::string>& names,
                 const std::string& role) {
  for (const std::string& name : names) {
    if (!has_port(ports, name)) {
      throw UsageError(concat("the chain has ", role, '(', name, "). Name its file with --", role,
                              ' ', name, "=FILE."));
    }
  }
}

Chain with_described_inputs(Chain chain, const std::vector<std::string>& arguments) {
  for (const PortArgument& port : ports_from(arguments, chain.inputs(), "input")) {
    chain = chain.with_input(port.name, described_frame(port));
  }
  return chain;
}

} // namespace rowflow::cli
