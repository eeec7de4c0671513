// Builds the model of a loop or of a function together with its links to the rest of the program.
#pragma once

#include "gcc-plugin/analysis/model/accesses.h"
#include "gcc-plugin/analysis/openmp/candidate.h"
#include "gcc-plugin/analysis/openmp/escapes.h"

namespace tbda::plugin::openmp {

/// The parts that one model is built with.
struct Modeller {
  /// `terms` and the rest must outlive it.
  Modeller(const Extent& blocks, const Operations& operations, const SourceTerms& terms,
           format::Region& model)
      : extent(blocks),
        parameters(blocks, algebra),
        values(blocks, operations, algebra, parameters, &terms),
        accesses(algebra, parameters, values),
        exporter(algebra, std::bind_front(&Parameters::note, &parameters), model) {
    exporter.put_first([&](Value value) { return values.provenance(value).operands; });
  }

  const Extent& extent;
  Algebra algebra;
  Parameters parameters;
  Values values;
  Accesses accesses;
  Exporter exporter;
};

/// Whether it is the pointer to the elements that a container owns.
bool leads_into_container(tree place);

class Linker {
 public:
  Linker(const Analyses& function, Modeller& modeller, format::Links& links)
      : function_(function), modeller_(modeller), links_(links) {}

  /// Lets each iteration open with a call from before the loop. Only ahead of `describe_blocks`.
  void add_to_each_iteration(gimple* call);

  /// The extent's blocks. They and the links still hold `Value`s.
  std::vector<format::Block> describe_blocks();

  /// Adds the barriers that keep the loop from it. `is_allocated` is source, or empty.
  void avoid(const Reallocation& reallocation, const std::string& is_allocated);

  /// An address that a callee gets, as an argument or in a cell, and the array that it leads to.
  struct Target {
    tree pointer;
    Index array;
    bool is_in_cell;
  };
  const std::vector<Target>& targets() const { return targets_; }

  const std::vector<Index>& returning_blocks() const { return returning_blocks_; }

  /// Once all else is exported. It may export more.
  void export_links();

 private:
  void visit(gimple* statement, Index block, Index position);
  bool ends_at_one_iteration(gcond* test) const;
  void add_barrier(const format::Barrier& barrier);
  void add_bounds(tree operand, gimple* statement, Index block, int slack);
  void add_call(gimple* statement, Index block, Index position);
  format::Actual actual(tree argument, gcall* call, format::ModelledCall& note);
  void add_cells(tree pointer, tree place, gcall* call, format::ModelledCall& note);
  void add_escapes(gimple* statement);
  format::Origin origin_of(Value atom) const;
  void describe_name(tree name, format::Origin& origin) const;

  const Analyses& function_;
  Modeller& modeller_;
  format::Links& links_;
  Escapes escapes_{function_.operations, [](gimple*) { return true; }};
  std::unordered_map<gimple*, Index> calls_;  // among those of the links
  std::multimap<gimple*, const Reference*> references_;
  std::set<std::pair<Index, Value>> bounds_;
  std::vector<Target> targets_;
  std::vector<Index> returning_blocks_;
  std::set<tree> allocatables_;  // the descriptors that are known to own their elements
  std::unordered_map<basic_block, Index> blocks_;  // those of the model
};

}  // namespace tbda::plugin::openmp
