// Accesses that keep a constant distance form a stream, which covers one range of addresses in the
// whole loop. Two streams are independent if their ranges are disjoint, or if they are one and the
// same, as in `f(x, x)`. All arithmetic is unsigned, and right for any address and trip count.
#include "gcc-plugin/transform/versioning/guard.h"

#include "gcc-plugin/analysis/walks.h"

// clang-format off
#include <tree-data-ref.h>
#include <tree-ssa-loop-niter.h>
// clang-format on

namespace tbda::plugin::feedback {
namespace {

// The product of two numbers below this cannot overflow.
constexpr std::int64_t factor_limit = std::int64_t{1} << 31;

// Beyond so many, testing costs more than it can gain.
constexpr int max_tests = 200;

tree as_size(tree value) { return fold_convert(sizetype, value); }
tree calculate(tree_code code, tree a, tree b) { return fold_build2(code, sizetype, a, b); }
tree decide(tree_code code, tree a, tree b) { return fold_build2(code, boolean_type_node, a, b); }

struct Member {
  data_reference* reference;  // null for a cell
  bool is_write;
  std::int64_t low;  // from the stream's origin, in bytes
  std::int64_t high;
};

struct Stream {
  tree origin;
  tree step;  // signed
  std::vector<Member> members = {};

  std::int64_t low() const { return std::ranges::min(members, {}, &Member::low).low; }
  std::int64_t width() const { return std::ranges::max(members, {}, &Member::high).high - low(); }
  tree first() const { return calculate(PLUS_EXPR, origin, size_int(low())); }
  tree stride() const { return fold_build1(ABSU_EXPR, sizetype, step); }

  /// The vectoriser gathers accesses that lie side by side, and moves them past those of which it
  /// knows nothing. It keeps the order within an iteration only for these streams.
  bool has_one_lane() const {
    return std::ranges::all_of(members, [&](const Member& m) { return m.high - m.low == width(); });
  }
  bool is_dense() const {
    return has_one_lane() && tree_fits_shwi_p(step) && abs_hwi(tree_to_shwi(step)) == width();
  }
};

enum class Dependence : std::uint8_t { absent, known, unknown };

class GuardBuilder {
 public:
  explicit GuardBuilder(class loop* loop) : loop_(loop) { nest_.safe_push(loop); }
  GuardBuilder(const GuardBuilder&) = delete;
  GuardBuilder& operator=(const GuardBuilder&) = delete;
  ~GuardBuilder() { free_data_refs(references_); }

  Guard build(const Premises& premises) {
    tree repeats = number_of_latch_executions(loop_);
    if (chrec_contains_undetermined(repeats)) return refusal("its iterations cannot be counted");
    repeats_ = as_size(rewrite_to_non_trapping_overflow(repeats));
    if (!add_accesses()) return refusal("an address does not advance by a fixed step");
    for (const Cell& cell : premises.cells) {
      const Member whole{nullptr, cell.is_written, 0, int_size_in_bytes(TREE_TYPE(cell.place))};
      streams_.push_back({as_size(build_fold_addr_expr(cell.place)), ssize_int(0), {whole}});
    }

    for (const auto& [a, b] : premises.equal_values) test(decide(EQ_EXPR, a, b));
    for (std::size_t a = 0; a < streams_.size(); ++a) {
      test_within(streams_[a]);
      for (std::size_t b = 0; b < a; ++b) test_between(streams_[a], streams_[b]);
    }
    if (integer_zerop(guard_.condition)) return refusal("its accesses are sure to meet");
    if (guard_.tests > max_tests) return refusal("it would take too many tests");
    if (guard_.tests > 0) limit_factors();
    return guard_;
  }

 private:
  static Guard refusal(const char* reason) { return {.obstacle = reason}; }

  bool add_accesses() {
    for (gimple* statement : statements_of_loop(loop_)) {
      if (!find_data_references_in_stmt(loop_, statement, &references_)) return false;
    }
    return std::ranges::all_of(references_, [&](data_reference* access) { return add(access); });
  }

  bool add(data_reference* access) {
    const std::int64_t size = int_size_in_bytes(TREE_TYPE(DR_REF(access)));
    if (DR_STEP(access) == NULL_TREE || size <= 0 || !tree_fits_shwi_p(DR_INIT(access)) ||
        contains_bitfld_component_ref_p(DR_REF(access))) {
      return false;
    }
    tree origin = rewrite_to_non_trapping_overflow(
        calculate(PLUS_EXPR, as_size(DR_BASE_ADDRESS(access)), as_size(DR_OFFSET(access))));
    tree step = fold_convert(ssizetype, rewrite_to_non_trapping_overflow(DR_STEP(access)));
    auto stream = std::ranges::find_if(streams_, [&](const Stream& other) {
      return operand_equal_p(other.origin, origin, 0) && operand_equal_p(other.step, step, 0);
    });
    if (stream == streams_.end()) stream = streams_.insert(stream, {origin, step});
    const std::int64_t low = tree_to_shwi(DR_INIT(access));
    stream->members.push_back({access, !DR_IS_READ(access), low, low + size});
    return true;
  }

  Dependence dependence(const Member& a, const Member& b) const {
    if (!a.is_write && !b.is_write) return Dependence::absent;
    if (a.reference == nullptr || b.reference == nullptr) {
      return &a == &b ? Dependence::absent : Dependence::unknown;
    }
    const std::unique_ptr<data_dependence_relation, decltype(&free_dependence_relation)> relation(
        initialize_data_dependence_relation(a.reference, b.reference, nest_),
        free_dependence_relation);
    compute_affine_dependence(relation.get(), loop_);
    if (DDR_ARE_DEPENDENT(relation) == chrec_known) return Dependence::absent;
    const bool has_distance =
        DDR_ARE_DEPENDENT(relation) == NULL_TREE && DDR_NUM_DIST_VECTS(relation) > 0;
    return has_distance ? Dependence::known : Dependence::unknown;
  }

  void require(tree condition) {
    guard_.condition = decide(BIT_AND_EXPR, guard_.condition, condition);
  }

  void test(tree condition) {
    if (!integer_onep(condition)) ++guard_.tests;
    require(condition);
  }

  /// Each iteration must leave behind what the one before has touched.
  void test_within(const Stream& stream) {
    std::int64_t reach = 0;
    for (const Member& a : stream.members) {
      for (const Member& b : stream.members) {
        const Dependence answer = dependence(a, b);
        if (answer != Dependence::absent) reach = std::max(reach, a.high - b.low);
        const bool meet = &a != &b && a.low < b.high && b.low < a.high;
        if (answer == Dependence::unknown && meet && !stream.has_one_lane()) {
          require(boolean_false_node);
        }
      }
    }
    test(decide(GE_EXPR, stream.stride(), size_int(reach)));
  }

  void test_between(const Stream& a, const Stream& b) {
    const auto meets_b = [&](const Member& member) {
      return std::ranges::any_of(
          b.members, [&](const Member& m) { return dependence(member, m) != Dependence::absent; });
    };
    if (std::ranges::none_of(a.members, meets_b)) return;
    const auto starts_behind = [&](const Stream& first, const Stream& second) {
      return decide(GE_EXPR, calculate(MINUS_EXPR, lowest(second), lowest(first)), length(first));
    };
    tree is_safe = decide(BIT_AND_EXPR, starts_behind(a, b), starts_behind(b, a));
    if (a.is_dense() && b.is_dense() && operand_equal_p(a.step, b.step, 0)) {
      is_safe = decide(BIT_IOR_EXPR, is_safe, decide(EQ_EXPR, a.first(), b.first()));
    }
    test(is_safe);
  }

  tree lowest(const Stream& stream) const {
    tree descent = as_size(fold_build2(MIN_EXPR, ssizetype, stream.step, ssize_int(0)));
    return calculate(PLUS_EXPR, stream.first(), calculate(MULT_EXPR, descent, repeats_));
  }

  tree length(const Stream& stream) const {
    return calculate(PLUS_EXPR, calculate(MULT_EXPR, stream.stride(), repeats_),
                     size_int(stream.width()));
  }

  void limit_factors() {
    require(decide(LT_EXPR, repeats_, size_int(factor_limit)));
    for (const Stream& stream : streams_) {
      require(decide(LT_EXPR, stream.stride(), size_int(factor_limit)));
    }
  }

  class loop* loop_;
  auto_vec<loop_p> nest_;
  vec<data_reference_p> references_ = vNULL;
  tree repeats_ = NULL_TREE;  // the iterations, less one
  std::vector<Stream> streams_;
  Guard guard_;
};

}  // namespace

Guard build_guard(class loop* loop, const Premises& premises) {
  return GuardBuilder(loop).build(premises);
}

}  // namespace tbda::plugin::feedback
