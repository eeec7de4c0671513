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

  /// Once all accesses are known. `are_apart` may know more of two references than GCC's oracle.
  using AreApart = std::function<bool(const Reference&, const Reference&)>;
  std::vector<format::Array> arrays(const AreApart& are_apart = nullptr) const;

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
  std::vector<Entry> entries_;
  std::map<std::pair<Kind, Index>, Index> indices_;
};

}  // namespace tbda::plugin
