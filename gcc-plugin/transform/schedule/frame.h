// The values that generated code works with in one function.
#pragma once

#include "gcc-plugin/transform/builder.h"
#include "gcc-plugin/transform/schedule/nest.h"

namespace tbda::plugin::schedule {

/// A plan's variables are temporaries that are not in SSA form yet. The frame of a loop that goes
/// to threads takes what it does not have from that of its caller, through a block of memory.
class Frame {
 public:
  /// A value of the caller's, and where it stands in that block.
  struct Capture {
    tree outer;
    std::int64_t offset;
  };

  Frame(const format::nest::Plan& plan, Builder& builder) : plan_(plan), builder_(builder) {}

  /// `prologue` comes ahead of all else, and `captured` points to the block.
  Frame(Frame& caller, Builder& builder, basic_block prologue, tree captured);

  Builder& builder() { return builder_; }
  bool is_outlined() const { return caller_ != nullptr; }
  const std::vector<Capture>& captures() const { return captures_; }
  std::int64_t captured_bytes() const { return captured_bytes_; }

  /// The first assignment settles its type.
  void set(Index variable, tree value);
  tree variable(Index number);

  /// An SSA name from ahead of the nest.
  tree import(tree name);

  /// A pointer if it is an offset from one, and otherwise a signed word.
  tree formula(Index number);
  tree truth(Index number);

  /// The memory at a formula, to be accessed like `model`.
  tree place(Index address, tree model);
  tree scalar_place(Index address, tree type);

  /// Each appends one operation.
  tree compute(tree_code code, tree type, tree a, tree b = NULL_TREE, tree c = NULL_TREE);
  tree convert(tree value, tree type);

 private:
  /// A sum without its constant, which the addresses of neighbours share. Either may be null.
  struct Terms {
    tree base = NULL_TREE;
    tree total = NULL_TREE;
  };

  void forget_formulas();
  Terms terms_of(const format::Expression& sum);
  tree capture(tree outer);
  tree evaluate(const format::Expression& expression);
  tree sum(const format::Expression& expression);
  tree reference(Index address, tree type, tree alias_type, unsigned alignment);
  tree signed_formula(Index number) { return convert(formula(number), ssizetype); }

  const format::nest::Plan& plan_;
  Builder& builder_;
  Frame* caller_ = nullptr;
  basic_block prologue_ = nullptr;
  tree captured_ = NULL_TREE;
  std::vector<Capture> captures_;
  std::int64_t captured_bytes_ = 0;
  std::map<Index, tree> variables_;
  std::unordered_map<tree, tree> imports_;
  std::unordered_map<Index, tree> known_;  // formulas, while no variable changes within a block
  std::map<std::pair<std::vector<Index>, std::vector<std::int64_t>>, Terms>
      known_terms_;                  // likewise
  std::set<Index> known_variables_;  // that those rest on
  basic_block block_of_known_ = nullptr;
};

/// The place of a capture in the block at `pointer`.
tree captured_place(tree pointer, const Frame::Capture& capture);

}  // namespace tbda::plugin::schedule
