// The names that a person is shown for storage: whole access paths, such as `mesh->force`.
//
// A callee's name for what it is given means little to the reader of a loop around the call. So a
// path that starts at a parameter is continued from the argument, for as many calls as the notes
// allow:
//
//   void put(double* where) { *where = 0; }     `where`
//   ... put(&mesh->force[i]);                    `mesh->force`, as seen from here
#pragma once

#include <string>

#include "analyzer/core/run.h"

namespace tbda::graph {

/// A reference's path on its way up through calls.
class StorageName {
 public:
  StorageName(const format::Function& function, const format::Reference& reference);

  /// Takes the name that the caller has for it. Returns false, and stays, if there is none.
  bool pass_to(const format::Function& caller, const format::Call& call);

  /// The function whose name it is.
  const format::Function& owner() const { return *owner_; }

  /// Empty if the source has no name for it.
  std::string text() const;

 private:
  const format::Function* owner_;
  const format::Reference* reference_;
  format::AccessPath path_;
};

/// In the words of the reference's own function.
std::string storage_of(const format::Function& function, const format::Reference& reference);

/// As seen from the body of a function around the site, or from as near to that as can be.
StorageName storage_seen_from(const Run& run, Index site, Index body);

/// That of the sink, as seen from the function that holds the carrier, or else both ends. A name of
/// the user's is preferred to one of a library's.
std::string storage_of(const Run& run, const format::Edge& edge);

}  // namespace tbda::graph
