// Sorts a region's references into arrays.
#pragma once

#include "gcc-plugin/analysis/model/values.h"

namespace tbda::plugin {

/// The accesses and arrays that it gives hold `Value`s, where the notes hold final indices.
class Accesses {
 public:
  Accesses(Algebra& algebra, const Parameters& parameters, Values& values)
      : algebra_(algebra), parameters_(parameters), values_(values) {}

  format::Access of(const Reference& reference, Index index);

  /// The end of a local variable's life.
  format::Access end_of(tree local, gimple* statement);

  /// The array that a callee reaches by this address.
  Index add_target(Value address, gimple* call);

  Root root_of(tree place) { return roots_.of(place); }
  const std::map<Value, format::Base>& bases() const { return bases_; }

  /// Once all accesses are known. `are_apart` may know more of two references than GCC's oracle.
  using AreApart = std::function<bool(const Reference&, const Reference&)>;
  std::vector<format::Array> arrays(const AreApart& are_apart = nullptr) const;
  std::vector<format::Array> arrays_alone() const;  // without their overlaps

 private:
  enum class Kind : std::uint8_t { scalar, based, rows };

  struct Entry {
    format::Array array;
    std::vector<const Reference*> references;
  };

  format::Access locate(Value address, int depth);
  Index array_of(Kind kind, Index key, const format::Array& array);

  Algebra& algebra_;
  const Parameters& parameters_;
  Values& values_;
  Roots roots_;
  std::map<Value, format::Base> bases_;
  std::vector<Entry> entries_;
  std::map<std::pair<Kind, Index>, Index> indices_;
};

}  // namespace tbda::plugin
