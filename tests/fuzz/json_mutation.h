#pragma once

#include <random>
#include <string>

namespace haft::fuzz {

/// Replaces, repeats or drops one value, so that JSON mostly stays JSON and reaches the checks
/// behind the parser. Other text may come back unchanged.
[[nodiscard]] std::string mutate_json(std::string text, std::minstd_rand& random);

}  // namespace haft::fuzz
