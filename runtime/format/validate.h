// Checks on what was read from a file, so that no later code has to doubt an index.
#pragma once

#include "runtime/format/error.h"
#include "runtime/format/notes.h"
#include "runtime/format/profile.h"

namespace tbda::format {

// Each throws `Damaged`.
void validate(const Unit& unit);
void validate(const Profile& profile);
void validate_model(const Function& function);

[[noreturn, gnu::cold]] inline void refuse(const char* subject) {
  throw Damaged(std::string("an inconsistent ") + subject);
}

inline void require(bool holds, const char* subject) {
  if (!holds) refuse(subject);
}

}  // namespace tbda::format
