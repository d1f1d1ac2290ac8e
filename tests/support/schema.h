#pragma once

#include <string>

namespace haft::test {

/// How a JSON text, which may have comments, breaks schemas/NAME.schema.json. Empty where it fits.
[[nodiscard]] std::string schema_faults(const std::string& name, const std::string& text);

}  // namespace haft::test
