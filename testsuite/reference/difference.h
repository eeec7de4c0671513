#pragma once

#include <string>

#include "runtime/format/profile.h"

namespace tbda::reference {

/// The first few records that only one of the profiles has, for a person to read. Empty if they
/// differ in nothing but the order of their records and in functions that never ran.
std::string difference(const format::Profile& expected, const format::Profile& actual);

}  // namespace tbda::reference
