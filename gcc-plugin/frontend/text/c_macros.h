// Expands macros well enough to see which tokens they hide. `#` and `##` are left as they are.
#pragma once

#include <functional>

#include "gcc-plugin/frontend/text/c_tokens.h"

namespace tbda::plugin::text {

/// From a name to what follows `#define`, or null. The text must outlive the tokens.
using Macros = std::function<const std::string*(std::string_view name)>;

std::vector<std::string_view> expand_macros(Tokens tokens, const Macros& macros);

}  // namespace tbda::plugin::text
