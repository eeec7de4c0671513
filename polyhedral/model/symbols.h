// The parameters of a region as isl knows them.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "polyhedral/isl/isl.h"
#include "polyhedral/model/structure.h"

namespace tbda::polyhedral {

/// Hands out names that isl reads back, each once.
class Names {
 public:
  /// As much like `wanted` as can be.
  std::string take(const std::string& wanted);

 private:
  std::set<std::string> taken_;
};

class Symbols {
 public:
  Symbols(isl::ctx ctx, const format::Region& region);

  const isl::id& parameter(Index index) const { return parameters_[index]; }

  /// One more, beyond the region's own.
  isl::id add(const std::string& source_name);

  /// By isl's names, without the bases.
  const std::map<std::string, std::string>& source_names() const { return source_names_; }

  /// The values that the types of the parameters allow.
  const isl::set& type_ranges() const { return type_ranges_; }

  /// A parameter's value, from the bits that a run has reported.
  isl::val value(Index parameter, std::int64_t bits) const;

  /// A set of parameter values as a C expression in the source's names, given that `known` holds.
  std::string condition(const isl::set& values, const isl::set& known) const;

  /// Likewise, a function that depends on the parameters alone.
  std::string formula(const isl::pw_aff& value) const;

  /// C code, with the source's names for isl's.
  std::string in_source_names(const std::string& code) const;

 private:
  const format::Region& region_;
  isl::set type_ranges_;
  Names names_;
  std::vector<isl::id> parameters_;
  std::map<std::string, std::string> source_names_;
};

}  // namespace tbda::polyhedral
