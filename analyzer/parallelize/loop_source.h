// What only the text of a loop can tell, and how its language spells a directive.
#pragma once

#include <memory>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "analyzer/analysis/findings.h"
#include "analyzer/parallelize/source_text.h"

namespace tbda::parallelize {

/// No directive can say what the loop needs. The message is the reason.
class Declined : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

using Names = std::set<std::string_view>;
using Words = std::vector<std::string>;  // of a directive, after `omp`

/// The variable that a loop's header steps.
struct Counter {
  std::string name;
  int direction = 0;  // 1 or -1 if that is its step
};

/// Each function throws `Declined` where the text does not allow what it is asked.
class LoopSource {
 public:
  virtual ~LoopSource() = default;

  virtual Counter counter() const = 0;

  /// Checks that the name means this variable at the directive, and that a clause can copy it.
  virtual void check_item(const analysis::Variable& variable) const = 0;

  /// The step of another induction variable.
  virtual std::string step_of(std::string_view name) const = 0;

  /// The array section that holds all the loop touches through a pointer, or nothing.
  virtual std::string section_of(std::string_view name) const = 0;

  /// Makes each update through a pointer atomic.
  virtual std::vector<Insertion> atomic_updates(std::string_view name) const = 0;

  /// The loop that is all of the body, if its bounds are the same in each iteration; else null.
  virtual std::unique_ptr<LoopSource> only_inner() const = 0;

  virtual Insertion before_loop(const Words& directive, std::string_view comment) const = 0;
  virtual std::vector<Insertion> around_body(const Words& first, const Words& last) const = 0;
};

/// `changing` are the variables that the loop writes or declares. The text must outlive the result.
std::unique_ptr<LoopSource> read_c_loop(const SourceText& text, const graph::Position& position,
                                        Names changing);
std::unique_ptr<LoopSource> read_fortran_loop(const SourceText& text,
                                              const graph::Position& position, Names changing);

/// Puts a line before a `for` or `while` loop of any form. Throws `Declined`.
Insertion before_c_loop(const SourceText& text, const graph::Position& position,
                        const std::string& line);

}  // namespace tbda::parallelize
