#pragma once

#include "common/text.hpp"
#include "io/files.hpp"
#include "sdk/checks.hpp"

namespace rowflow::test {

/// Every file that the chain names holds `code`.
inline Chain with_code(const std::string& code, const std::string& chain = "custom(mine.cu)") {
  return Chain::parse(chain, [code](const std::string& /*name*/) { return code; });
}

/// The text of a stage whose file holds `code`, and lasts as long as the process.
inline std::string custom_stage(const std::string& code, const std::string& arguments = "") {
  static const Scratch folder;
  const std::string name = detail::concat(std::hash<std::string>()(code), ".cu");
  folder.write(name, code);
  return detail::concat("custom('", folder.path(name), '\'', arguments, ')');
}

} // namespace rowflow::test
