// A region's model written out, as plain data.
#pragma once

#include "polyhedral/cross_check/findings.h"

namespace tbda::polyhedral {

/// One convex piece of a set or a relation. The sum of a row's products with the columns is zero,
/// or at least zero. The numbers are text, since they can exceed 64 bits.
struct Matrix {
  using Rows = std::vector<std::vector<std::string>>;

  std::vector<std::string> columns;  // dimensions, existential variables, parameters and "1"
  Rows equalities;
  Rows inequalities;
};

/// A set or a relation.
struct Polyhedra {
  std::string text;  // in isl's notation
  std::vector<Matrix> pieces;
};

struct DescribedAccess {
  Index reference = 0;
  Polyhedra elements;
  std::int64_t unit = 1;  // the bytes in an element
  bool is_exact = true;   // otherwise it touches only some of them
};

struct DescribedStatement {
  std::string name;
  std::vector<Index> loops;  // outermost first
  Polyhedra domain;
  bool is_exact = true;  // otherwise data decides in which of those iterations it runs
  Polyhedra schedule;
  std::vector<DescribedAccess> accesses;
};

struct DescribedDependence {
  EdgeName name;
  Polyhedra relation;
  bool is_exact = false;
  bool needs_overlap = false;
};

struct DescribedParameter {
  std::string name;  // in isl's notation
  std::string source;
};

/// The code that isl's scheduler and AST generator make of a region.
struct Nest {
  struct Line {
    std::string code;
    std::string marks = {};      // of a loop: whether it is parallel or tileable
    std::string statement = {};  // the one that it runs
  };

  std::vector<Line> lines;
  std::string obstacle = {};  // why there are none
};

struct Description {
  Index function = 0;  // in the profile
  Index region = 0;
  bool has_run = false;
  bool is_analysed = false;     // otherwise a budget ran out, and nothing below is known
  bool is_out_of_time = false;  // the clock has stopped the analysis, or the scheduler
  std::vector<DescribedParameter> parameters = {};
  Polyhedra context = {};
  std::vector<CheckedAssumption> assumptions = {};
  std::vector<DescribedStatement> statements = {};
  std::vector<DescribedDependence> dependences = {};

  std::optional<Nest> cautious_nest = std::nullopt;  // under all static edges
  // Without those that were never exercised or, if the region never ran, that need an overlap.
  std::optional<Nest> hopeful_nest = std::nullopt;
};

Description describe(const format::Function& function, const Observation& observation,
                     bool reschedules);

}  // namespace tbda::polyhedral
