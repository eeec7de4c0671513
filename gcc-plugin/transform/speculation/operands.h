// Carries the operands of a function over to its speculative copy, which is the current function.
// Memory that a pointer could reach is read and written through the runtime. Only locals whose
// address is never taken stay plain.
#pragma once

#include "gcc-plugin/transform/outline/twins.h"
#include "runtime/speculation/abi.h"

namespace tbda::plugin::speculation {

using tbda::speculation::SiteKind;

/// The accesses of a loop and its callees.
class Sites {
 public:
  explicit Sites(std::vector<std::string> named_variables) : named_(std::move(named_variables)) {}

  /// Returns its number.
  std::size_t add(SiteKind kind);
  /// For a load of an original expression.
  SiteKind kind_of_load(tree source) const;
  const std::string& letters() const { return letters_; }

 private:
  std::vector<std::string> named_;
  std::string letters_;
};

class Operands : public outline::Twins {
 public:
  /// `windows` is the copy's parameter of that name.
  Operands(Builder& builder, Sites& sites, tree windows)
      : Twins(builder), sites_(sites), windows_(windows) {}

  /// An operand with the value of the original one, after whatever it takes to get that.
  tree read(tree original);
  /// Calls `compute` to assign to the operand that it is given, and so writes the original one.
  void write(tree original, const std::function<void(tree)>& compute);

  /// As `translate`, for an object that a callee is to construct.
  tree in_place(tree original);

  // For places in the copy.
  tree load(tree place, SiteKind kind);
  void store(tree place, tree value);

 private:
  /// A local stand-in for a place, or for the structure around it if it is a bit-field.
  struct Staging {
    tree access;
    tree address;  // of the bytes of `access`
  };

  Staging stage(tree place);
  void transfer(const char* function, SiteKind kind, tree place, tree staged_address);
  tree load_scalar(tree place);
  void check_bounds(tree place);

  Sites& sites_;
  tree windows_;
};

}  // namespace tbda::plugin::speculation
