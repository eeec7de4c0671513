//   stretch(block, first, last):
//     load the invariants, and compute the counters of iteration `first`; each reduction starts
//     anew for (number = first; number <= last; ++number) the iteration, without the loop's test
//     add the reductions to those in the block, under a lock
//
// An inspector has the same loop around the slice, and keeps the least and the greatest address in
// each array.
#include "gcc-plugin/transform/threads/stretches.h"

#include "gcc-plugin/analysis/evolution.h"
#include "gcc-plugin/transform/outline/block_copier.h"
#include "gcc-plugin/transform/schedule/distribution.h"
#include "gcc-plugin/transform/schedule/generator.h"
#include "runtime/threads/abi.h"

namespace tbda::plugin::threads {
namespace {

using outline::Carried;
using tbda::threads::Span;

tree neutral_element(tree_code code, tree type) {
  switch (code) {
    case MULT_EXPR:
      return build_one_cst(type);
    case BIT_AND_EXPR:
      return build_all_ones_cst(type);
    case MIN_EXPR:
      return wide_int_to_tree(type, wi::max_value(type));
    case MAX_EXPR:
      return wide_int_to_tree(type, wi::min_value(type));
    default:
      return build_zero_cst(type);
  }
}

/// A part of a sum may overflow although the whole does not.
tree updated(tree_code code, tree left, tree right) {
  tree type = TYPE_MAIN_VARIANT(TREE_TYPE(left));
  tree wrapping = INTEGRAL_TYPE_P(type) && code != MIN_EXPR && code != MAX_EXPR
                      ? unsigned_type_for(type)
                      : type;
  return fold_convert(
      type, build2(code, wrapping, fold_convert(wrapping, left), fold_convert(wrapping, right)));
}

/// Locals stand in for the PHI nodes of the header, until GCC puts them into SSA form.
class StretchWriter : public outline::BlockCopier {
 public:
  StretchWriter(Builder& builder, const WholeLoop& loop)
      : builder_(builder), loop_(loop), twins_(builder) {}

  void write() {
    for (const outline::Slot& slot : loop_.state.invariants)
      twins_.define(slot.value, builder_.value(saved(slot)));
    for (const outline::Slot& slot : loop_.state.addresses)
      twins_.share(TREE_OPERAND(slot.value, 0), builder_.value(saved(slot)));
    for (const Carried& carried : loop_.state.carried) {
      if (carried.kind != Carried::Kind::induction) continue;
      carry(carried, advanced(saved(carried.slot), saved(carried.step), parameter_value(1)));
    }
    start();
    write_loop();
    finish();
    builder_.add(gimple_build_return(NULL_TREE));
    make_single_succ_edge(builder_.block(), EXIT_BLOCK_PTR_FOR_FN(cfun), 0);
  }

 protected:
  static tree saved(const outline::Slot& slot) { return slot.within(parameter_value(0)); }

  tree local_with(tree value) {
    tree local = make_local(TYPE_MAIN_VARIANT(TREE_TYPE(value)));
    builder_.assign(local, value);
    return local;
  }

  void carry(const Carried& carried, tree start) {
    variables_.emplace_back(&carried, local_with(start));
  }

  void copy_plainly(gimple* statement) {
    gimple* copy = outline::blank_copy(statement);
    const unsigned operands = is_a<gswitch*>(statement) ? 1 : gimple_num_ops(statement);
    auto* call = dyn_cast<gcall*>(copy);
    for (unsigned i = 0; i < operands; ++i) {
      const bool is_callee = call != nullptr && i == 1;
      if (!is_callee) gimple_set_op(copy, i, twins_.translate(gimple_op(statement, i)));
    }
    if (gimple_assign_single_p(statement))  // an address has become a name
      copy = gimple_build_assign(gimple_assign_lhs(copy), gimple_assign_rhs1(copy));
    if (gimple_get_lhs(copy) != NULL_TREE) gimple_set_lhs(copy, gimple_get_lhs(copy));
    if (call != nullptr) {
      gimple_call_set_ctrl_altering(call, false);
      gimple_call_reset_alias_info(call);
    }
    builder_.add(copy);
  }

  Builder& builder_;
  const WholeLoop& loop_;
  outline::Twins twins_;
  std::vector<std::pair<const Carried*, tree>> variables_;

 private:
  virtual void start() = 0;
  virtual void finish() = 0;

  void write_loop() {
    tree number = local_with(parameter_value(1));
    basic_block head = builder_.new_block();
    builder_.jump_to(head);
    builder_.move_to(head);
    const auto [iteration, end] =
        builder_.branch(LE_EXPR, number, parameter_value(2), profile_probability::very_likely());
    builder_.move_to(iteration);
    for (const auto& [carried, local] : variables_)
      twins_.define(carried->slot.value, builder_.value(local));
    basic_block next = builder_.new_block();
    edge latch = loop_latch_edge(loop_.natural);
    divert(latch, next);
    force(loop_.staying);
    copy_blocks(loop_.region, twins_);

    builder_.move_to(next);
    for (const auto& [carried, local] : variables_) {
      auto* phi = as_a<gphi*>(SSA_NAME_DEF_STMT(carried->slot.value));
      builder_.assign(local, twins_.translate(PHI_ARG_DEF_FROM_EDGE(phi, latch)));
    }
    builder_.assign(number, build2(PLUS_EXPR, ssizetype, number, ssize_int(1)));
    builder_.jump_to(head);
    builder_.move_to(end);
  }
};

class BodyWriter : public StretchWriter {
 public:
  using StretchWriter::StretchWriter;

 private:
  void start() override {
    for (const Carried& carried : loop_.state.carried) {
      if (carried.kind != Carried::Kind::reduction) continue;
      tree sum = carried.slot.value;
      carry(carried, neutral_element(loop_.operators.at(sum), TREE_TYPE(sum)));
      versions_.insert(carried.versions.begin(), carried.versions.end());
    }
  }

  bool is_wanted(gphi* /*phi*/) const override { return true; }

  void copy_statement(gimple* statement) override {
    builder_.set_location(gimple_location(statement));
    tree result = gimple_get_lhs(statement);
    if (!versions_.contains(result) || gimple_assign_single_p(statement))
      return copy_plainly(statement);
    builder_.assign(
        twins_.translate(result),
        updated(gimple_assign_rhs_code(statement), twins_.translate(gimple_assign_rhs1(statement)),
                twins_.translate(gimple_assign_rhs2(statement))));
  }

  void finish() override {
    if (loop_.operators.empty()) return;
    builder_.call(library_function("GOMP_atomic_start", void_type_node, {}), {});
    for (const auto& [carried, local] : variables_) {
      if (carried->kind != Carried::Kind::reduction) continue;
      tree total = saved(carried->slot);
      builder_.assign(total, updated(loop_.operators.at(carried->slot.value), total, local));
    }
    builder_.call(library_function("GOMP_atomic_end", void_type_node, {}), {});
  }

  std::unordered_set<tree> versions_;
};

class InspectorWriter : public StretchWriter {
 public:
  InspectorWriter(Builder& builder, const WholeLoop& loop, const Slice& slice)
      : StretchWriter(builder, loop), slice_(slice) {}

 private:
  struct Ends {
    tree low;
    tree high;
  };

  void start() override {
    while (spans_.size() < slice_.spans.size())
      spans_.push_back({local_with(TYPE_MAX_VALUE(sizetype)), local_with(size_zero_node)});
    for (edge jump : slice_.forced) force(jump);
  }

  bool is_wanted(gphi* phi) const override { return slice_.needed.contains(phi); }

  void copy_statement(gimple* statement) override {
    builder_.set_location(gimple_location(statement));
    for (auto [at, end] = slice_.watched.equal_range(statement); at != end; ++at) {
      const auto& [reference, number] = at->second;
      auto [low, high] = spans_[number];
      tree first = fold_convert(sizetype, twins_.address_of(twins_.translate(reference->operand)));
      tree behind = build2(PLUS_EXPR, sizetype, first, size_int(reference->fixed_size()));
      builder_.assign(low, build2(MIN_EXPR, sizetype, low, first));
      builder_.assign(high, build2(MAX_EXPR, sizetype, high, behind));
    }
    if (slice_.needed.contains(statement)) copy_plainly(statement);
  }

  void finish() override {
    for (std::size_t number = 0; number < spans_.size(); ++number) {
      const auto member = [&](std::size_t offset) {
        return outline::bytes_at(sizetype, parameter_value(3), number * sizeof(Span) + offset);
      };
      builder_.assign(member(offsetof(Span, low)), spans_[number].low);
      builder_.assign(member(offsetof(Span, high)), spans_[number].high);
    }
  }

  const Slice& slice_;
  std::vector<Ends> spans_;
};

tree declare_stretch(const char* suffix, const std::vector<tree>& types) {
  tree function = schedule::declare_for_threads(suffix, types);
  schedule::mark_as_new_code(function);
  return function;
}

}  // namespace

tree build_stretch(const WholeLoop& loop) {
  tree body = declare_stretch("shared", {ptr_type_node, ssizetype, ssizetype});
  define_function(body, [&](Builder& builder) { BodyWriter(builder, loop).write(); });
  return body;
}

tree build_inspector(const WholeLoop& loop, const Slice& slice) {
  tree inspector =
      declare_stretch("inspector", {ptr_type_node, ssizetype, ssizetype, ptr_type_node});
  define_function(inspector,
                  [&](Builder& builder) { InspectorWriter(builder, loop, slice).write(); });
  return inspector;
}

}  // namespace tbda::plugin::threads
