// The front ends know how to make, copy and destroy a variable for a clause. They give a declared
// reduction's steps as code in which the variable stands for the copy, and a placeholder for the
// original.
#include "gcc-plugin/frontend/directives/copies.h"

#include "gcc-plugin/compat/constructs.h"

namespace tbda::plugin::directives {
namespace {

using abi::StandIn;
using abi::Step;
using format::ClauseKind;
using format::Operator;
using format::Promise;

bool is_reduction(tree clause) {
  return clause != NULL_TREE && (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_REDUCTION ||
                                 OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_IN_REDUCTION);
}

bool is_section(tree clause) {
  return is_reduction(clause) && TREE_CODE(OMP_CLAUSE_DECL(clause)) == MEM_REF;
}

bool is_by_reference(tree variable) {
  return lang_hooks.decls.omp_privatize_by_reference(variable);
}

bool has_pointer_member(tree type) {
  type = strip_array_types(type);
  if (!RECORD_OR_UNION_TYPE_P(type)) return false;
  for (tree field = TYPE_FIELDS(type); field != NULL_TREE; field = DECL_CHAIN(field)) {
    if (TREE_CODE(field) == FIELD_DECL && (POINTER_TYPE_P(strip_array_types(TREE_TYPE(field))) ||
                                           has_pointer_member(TREE_TYPE(field))))
      return true;
  }
  return false;
}

/// An allocatable variable, one with such components, or what may be a container.
bool owns_heap_storage(tree variable) {
  return lang_hooks.decls.omp_private_outer_ref(variable) ||
         (!lang_GNU_Fortran() && has_pointer_member(TREE_TYPE(storage_of(variable))));
}

/// gfortran says so of a loop's counter.
bool is_counter_clause(tree clause) {
  return OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_LINEAR && OMP_CLAUSE_LINEAR_NO_COPYIN(clause);
}

/// Iterations run in their order, so the original itself takes the right values.
bool works_on_original(tree clause) {
  const omp_clause_code code = OMP_CLAUSE_CODE(clause);
  return (code == OMP_CLAUSE_LINEAR && !is_counter_clause(clause)) ||
         (code == OMP_CLAUSE_LASTPRIVATE && OMP_CLAUSE_LASTPRIVATE_CONDITIONAL(clause)) ||
         (code == OMP_CLAUSE_REDUCTION && OMP_CLAUSE_REDUCTION_INSCAN(clause)) ||
         code == OMP_CLAUSE_IN_REDUCTION;
}

/// The storage of its variable or its section.
tree place_of(tree clause) {
  tree named = OMP_CLAUSE_DECL(clause);
  return TREE_CODE(named) == MEM_REF ? unshare_expr(named) : storage_of(named);
}

tree size_of(tree place) { return unshare_expr(TYPE_SIZE_UNIT(TREE_TYPE(place))); }

tree stand_in_note(tree place, StandIn change) {
  return note(Step::stand_in, none,
              {build_fold_addr_expr(place), size_of(place), constant(static_cast<int>(change))});
}

/// What brings the copy of a counter to its value after the loop, or null.
tree last_step_of(tree clause) {
  return OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_LINEAR ? OMP_CLAUSE_LINEAR_STMT(clause)
                                                      : OMP_CLAUSE_LASTPRIVATE_STMT(clause);
}

ClauseKind kind_of(tree clause) {
  switch (OMP_CLAUSE_CODE(clause)) {
    case OMP_CLAUSE_PRIVATE:
      return ClauseKind::private_copy;
    case OMP_CLAUSE_FIRSTPRIVATE:
      return ClauseKind::firstprivate;
    case OMP_CLAUSE_LASTPRIVATE:
      return ClauseKind::lastprivate;
    case OMP_CLAUSE_LINEAR:
      return ClauseKind::linear;
    default:
      return ClauseKind::reduction;
  }
}

std::optional<Operator> operator_of(tree clause) {
  static const std::map<tree_code, Operator> operators{{PLUS_EXPR, Operator::add},
                                                       {MINUS_EXPR, Operator::add},
                                                       {MULT_EXPR, Operator::multiply},
                                                       {MIN_EXPR, Operator::min},
                                                       {MAX_EXPR, Operator::max},
                                                       {BIT_AND_EXPR, Operator::bit_and},
                                                       {BIT_IOR_EXPR, Operator::bit_or},
                                                       {BIT_XOR_EXPR, Operator::bit_xor},
                                                       {TRUTH_ANDIF_EXPR, Operator::logical_and},
                                                       {TRUTH_ORIF_EXPR, Operator::logical_or}};
  if (!is_reduction(clause)) return std::nullopt;
  const auto found = operators.find(OMP_CLAUSE_REDUCTION_CODE(clause));
  return found != operators.end() ? std::optional(found->second) : std::nullopt;
}

/// Empty for a variable of the compiler's. gfortran calls the data of a dummy array "a.0", and g++
/// makes a nameless variable for a member.
std::string_view source_name(tree variable) {
  if (DECL_HAS_VALUE_EXPR_P(variable) && name_of(variable).empty()) {
    tree member = DECL_VALUE_EXPR(variable);
    if (TREE_CODE(member) == INDIRECT_REF) member = TREE_OPERAND(member, 0);
    if (TREE_CODE(member) == COMPONENT_REF) return name_of(TREE_OPERAND(member, 1));
  }
  const std::string_view name = name_of(variable);
  if (lang_GNU_Fortran() && is_by_reference(variable)) return name.substr(0, name.find('.'));
  const bool is_compilers = name.find('.') != std::string_view::npos || name.starts_with("__for_");
  return is_compilers ? "" : name;
}

tree address_as(tree type, tree place) { return fold_convert(type, build_fold_addr_expr(place)); }

tree combination(tree_code code, tree original, tree own) {
  tree type = TYPE_MAIN_VARIANT(TREE_TYPE(original));
  const auto truth = [&](tree value) { return compare(NE_EXPR, value, build_zero_cst(type)); };
  if (code == MINUS_EXPR) code = PLUS_EXPR;
  if (TREE_CODE(type) == BOOLEAN_TYPE && (code == PLUS_EXPR || code == MULT_EXPR))
    code = code == PLUS_EXPR ? TRUTH_ORIF_EXPR : TRUTH_ANDIF_EXPR;
  if (code != TRUTH_ANDIF_EXPR && code != TRUTH_ORIF_EXPR) return build2(code, type, original, own);
  tree both = build2(code, boolean_type_node, truth(original), truth(own));
  return INTEGRAL_TYPE_P(type) ? both : fold_convert(integer_type_node, both);
}

}  // namespace

tree variable_of(tree clause) {
  const omp_clause_code code = OMP_CLAUSE_CODE(clause);
  if (code != OMP_CLAUSE_SHARED && code != OMP_CLAUSE_MAP && !makes_copy(clause)) return NULL_TREE;
  tree variable = OMP_CLAUSE_DECL(clause);
  while (EXPR_P(variable)) variable = TREE_OPERAND(variable, 0);
  return DECL_P(variable) ? variable : NULL_TREE;
}

bool makes_copy(tree clause) {
  const omp_clause_code code = OMP_CLAUSE_CODE(clause);
  return code == OMP_CLAUSE_PRIVATE || code == OMP_CLAUSE_FIRSTPRIVATE ||
         code == OMP_CLAUSE_LASTPRIVATE || code == OMP_CLAUSE_LINEAR || is_reduction(clause);
}

bool is_task_reduction(tree clause) {
  return OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_REDUCTION && OMP_CLAUSE_REDUCTION_TASK(clause);
}

bool has_stand_in(tree clause) { return works_on_original(clause) || is_task_reduction(clause); }

void end_task_reductions(const std::vector<tree>& clauses, Block& block) {
  for (tree clause : clauses) {
    if (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_TASK_REDUCTION)
      block.add(stand_in_note(place_of(clause), StandIn::result));
  }
}

tree implicit_clause(omp_clause_code code, tree variable) {
  tree clause = build_omp_clause(UNKNOWN_LOCATION, code);
  OMP_CLAUSE_DECL(clause) = variable;
  // g++ looks up the constructors, and makes it `shared` if there are none.
  if (lang_GNU_CXX() && code != OMP_CLAUSE_LINEAR)
    lang_hooks.decls.omp_finish_clause(clause, nullptr, false);
  return clause;
}

tree storage_of(tree variable) {
  return is_by_reference(variable) ? dereference(variable) : variable;
}

Copies::Copies(const std::vector<tree>& clauses, Index directive, const Mentions& code,
               Block& block)
    : directive_(directive) {
  for (tree clause : clauses) {
    if (makes_copy(clause) && variable_of(clause) != NULL_TREE) add_clause(clause, code, block);
  }
  for (tree clause : clauses) {
    if (works_on_original(clause))
      std::erase_if(copies_,
                    [&](const Copy& copy) { return copy.variable == variable_of(clause); });
  }
  for (Copy& copy : copies_)
    is_section(copy.start) ? declare_section(copy, block) : declare(copy, block);
  for (Copy& copy : copies_) {
    copy.is_in_memory =
        AGGREGATE_TYPE_P(TREE_TYPE(copy.storage)) || code.exposed.contains(copy.variable);
    initialise(copy, block);
    watch(copy, code, block);
    if (is_task_reduction(copy.start) && copy.is_in_memory)
      stand_in(copy.storage, StandIn::for_tasks, block);
  }
}

void Copies::add_clause(tree clause, const Mentions& code, Block& block) {
  tree variable = variable_of(clause);
  std::vector<format::DataClause>& notes = noted().clauses;
  const format::DataClause added{
      .kind = kind_of(clause),
      .variable = std::string(source_name(variable)),
      .update = operator_of(clause),
      .is_implicit = OMP_CLAUSE_LOCATION(clause) == UNKNOWN_LOCATION || is_counter_clause(clause),
      .is_used = std::ranges::count(code.all, variable) != 0,
      .is_written = code.written.contains(variable) || POINTER_TYPE_P(TREE_TYPE(variable)) ||
                    (is_reduction(clause) && owns_heap_storage(variable)),
      .is_array = TREE_CODE(TREE_TYPE(storage_of(variable))) == ARRAY_TYPE};
  // The parts of a combined directive repeat some clauses.
  const auto same = std::ranges::find_if(notes, [&](const format::DataClause& other) {
    return other.kind == added.kind && other.variable == added.variable;
  });
  const Index number = same - notes.begin();
  if (same == notes.end()) notes.push_back(added);

  if (works_on_original(clause)) return use_original({clause, number}, code, block);
  auto copy = std::ranges::find(copies_, variable, &Copy::variable);
  if (copy == copies_.end())
    copy = copies_.insert(copy, {.variable = variable, .start = clause, .clause = number});
  const omp_clause_code kind = OMP_CLAUSE_CODE(clause);
  if (kind == OMP_CLAUSE_FIRSTPRIVATE) copy->start = clause;
  const bool keeps_last = kind == OMP_CLAUSE_LASTPRIVATE ||
                          (kind == OMP_CLAUSE_LINEAR && !OMP_CLAUSE_LINEAR_NO_COPYOUT(clause));
  if (keeps_last && (copy->finish == NULL_TREE || last_step_of(clause) != NULL_TREE))
    copy->finish = clause;
  needs_barrier_ |=
      copy->finish != NULL_TREE && OMP_CLAUSE_CODE(copy->start) == OMP_CLAUSE_FIRSTPRIVATE;
  needs_barrier_ |= is_reduction(clause) && OMP_CLAUSE_REDUCTION_OMP_ORIG_REF(clause);
}

void Copies::use_original(Original original, const Mentions& code, Block& block) {
  tree clause = original.clause;
  const bool is_of_tasks =
      noted().promise == Promise::task || OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_IN_REDUCTION;
  // Lanes are one thread's, and so cannot race.
  if (noted().promise != Promise::lanes) {
    stand_in(place_of(clause), is_of_tasks ? StandIn::for_tasks : StandIn::for_threads, block);
    note_shared_heap_storage(variable_of(clause));
  }
  if (watches_updates(clause, place_of(clause)))
    block.add(watch_note(place_of(clause), size_of(place_of(clause)), original.number));
  if (tree variable = variable_of(clause); OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_LINEAR) {
    if (code.written.contains(variable) || is_by_reference(variable)) {
      original.first_value = block.declare(uint64_type_node);
      block.assign(original.first_value, place_of(clause));
      original.step = block.keep(fold_convert(uint64_type_node, OMP_CLAUSE_LINEAR_STEP(clause)));
    } else if (noted().clauses[original.number].is_used &&
               !integer_zerop(OMP_CLAUSE_LINEAR_STEP(clause))) {
      noted().unchecked = "it leaves the stepping of a `linear` variable to the compiler";
    }
  }
  originals_.push_back(original);
}

void Copies::stand_in(tree place, StandIn purpose, Block& block) {
  block.add(stand_in_note(place, purpose));
  ++stand_ins_;
}

/// A stand-in covers only the variable's own bytes.
void Copies::note_shared_heap_storage(tree variable) const {
  if (owns_heap_storage(variable))
    noted().unchecked = "its copies of an allocatable variable or a container cannot be told apart";
}

/// The run holds each update against the operator. In a loop, the variable's class does that.
bool Copies::watches_updates(tree clause, tree place) const {
  const bool is_loop = noted().promise == Promise::iterations ||
                       noted().promise == Promise::lanes ||
                       noted().name.find("taskloop") != std::string::npos;
  return operator_of(clause) && !is_loop && is_gimple_reg_type(strip_array_types(TREE_TYPE(place)));
}

tree Copies::watch_note(tree place, tree size, Index clause) const {
  return note(Step::copy, directive_, {build_fold_addr_expr(place), size, constant(clause)});
}

void Copies::declare(Copy& copy, Block& block) {
  tree variable = copy.variable;
  copy.original = storage_of(variable);
  tree type = TREE_TYPE(copy.original);
  if (!COMPLETE_TYPE_P(type)) {
    copy.original = variable;  // as for an absent length: only the pointer can be copied
    type = TREE_TYPE(variable);
  }
  if (TYPE_READONLY(type) && !AGGREGATE_TYPE_P(type)) type = TYPE_MAIN_VARIANT(type);
  copy.storage = block.declare(type, source_name(variable));
  // A loop's hidden counter is known by its name.
  if (DECL_ARTIFICIAL(copy.storage)) DECL_NAME(copy.storage) = DECL_NAME(variable);
  if (copy.original == variable) {
    if (DECL_USER_ALIGN(variable)) SET_DECL_ALIGN(copy.storage, DECL_ALIGN(variable));
    replacements_[variable] = copy.storage;
    return;
  }
  tree address = address_as(TREE_TYPE(variable), copy.storage);
  if (lang_hooks.decls.omp_check_optional_argument(variable, true) != NULL_TREE) {
    tree absent = build_zero_cst(TREE_TYPE(variable));
    copy.is_present = block.keep(compare(NE_EXPR, variable, absent));
    address = block.keep(build3(COND_EXPR, TREE_TYPE(variable), copy.is_present, address, absent));
  }
  replacements_[variable] = address;
}

/// The variable comes to stand for an array of which only the section exists.
void Copies::declare_section(Copy& copy, Block& block) {
  tree section = OMP_CLAUSE_DECL(copy.start);
  tree variable = copy.variable;
  tree whole = storage_of(variable);
  tree type = TREE_TYPE(whole);
  copy.storage = block.declare(TREE_TYPE(section), source_name(variable));
  tree first = fold_build_pointer_plus(TREE_OPERAND(section, 0),
                                       fold_convert(sizetype, TREE_OPERAND(section, 1)));
  first = block.keep(fold_convert(build_pointer_type(TREE_TYPE(section)), first));
  copy.original = dereference(first);

  const bool is_array = TREE_CODE(type) == ARRAY_TYPE;
  tree stand_in = NULL_TREE;
  if (is_array && int_size_in_bytes(type) > 0 &&
      int_size_in_bytes(type) == int_size_in_bytes(TREE_TYPE(section))) {
    TREE_TYPE(copy.storage) = type;
    stand_in = copy.storage;
  } else {
    tree origin = fold_convert(sizetype, is_array ? build_fold_addr_expr(whole) : whole);
    tree back = build2(MINUS_EXPR, sizetype, origin, fold_convert(sizetype, first));
    tree pointer_type = is_array ? build_pointer_type(type) : TYPE_MAIN_VARIANT(type);
    tree shifted = block.declare(pointer_type, source_name(variable));
    block.assign(shifted, build2(PLUS_EXPR, sizetype, address_as(sizetype, copy.storage), back));
    stand_in = is_array ? dereference(shifted) : shifted;
  }
  replacements_[variable] =
      whole == variable ? stand_in : address_as(TREE_TYPE(variable), stand_in);
}

void Copies::for_each_part(const Copy& copy, Block& block,
                           const std::function<void(tree, tree)>& visit) {
  if (!is_section(copy.start)) return visit(copy.storage, copy.original);
  tree element = TYPE_MAIN_VARIANT(strip_array_types(TREE_TYPE(copy.storage)));
  tree size = TYPE_SIZE_UNIT(element);
  block.repeat(
      fold_build2(EXACT_DIV_EXPR, sizetype, TYPE_SIZE_UNIT(TREE_TYPE(copy.storage)), size),
      [&](tree index) {
        const auto element_of = [&](tree array) {
          return dereference(fold_build_pointer_plus(address_as(build_pointer_type(element), array),
                                                     build2(MULT_EXPR, sizetype, index, size)));
        };
        visit(element_of(copy.storage), element_of(copy.original));
      });
}

tree Copies::declared_step(const Copy& copy, tree step, tree own, tree original) const {
  Replacements roles{{copy.variable, replacements_.at(copy.variable)}};
  if (tree element = OMP_CLAUSE_REDUCTION_DECL_PLACEHOLDER(copy.start)) roles[element] = own;
  tree placeholder = OMP_CLAUSE_REDUCTION_PLACEHOLDER(copy.start);
  const bool is_pointer = POINTER_TYPE_P(TREE_TYPE(placeholder)) &&
                          is_by_reference(copy.variable) &&
                          !useless_type_conversion_p(TREE_TYPE(placeholder), TREE_TYPE(original));
  roles[placeholder] = is_pointer ? address_as(TREE_TYPE(placeholder), original) : original;
  return substitute(step, roles);
}

void Copies::initialise(const Copy& copy, Block& block) {
  tree clause = copy.start;
  Block steps(block.location());
  for_each_part(copy, steps, [&](tree own, tree original) {
    if (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_FIRSTPRIVATE)
      return steps.add(lang_hooks.decls.omp_clause_copy_ctor(clause, own, original));
    if (is_reduction(clause) && OMP_CLAUSE_REDUCTION_PLACEHOLDER(clause) == NULL_TREE)
      return steps.assign(own, omp_reduction_init(clause, TREE_TYPE(own)));
    steps.add(lang_hooks.decls.omp_clause_default_ctor(clause, own, original));
    if (is_reduction(clause))
      steps.add(declared_step(copy, OMP_CLAUSE_REDUCTION_INIT(clause), own, original));
  });
  if (!steps.is_empty()) block.add_if(copy.is_present, steps.finish());
}

/// For reads that find no value. In memory the run finds them, and in a register the code tests.
void Copies::watch(Copy& copy, const Mentions& code, Block& block) const {
  const omp_clause_code kind = OMP_CLAUSE_CODE(copy.start);
  copy.is_watched = watches_updates(copy.start, copy.storage);
  if (copy.is_watched) block.add(watch_note(copy.storage, size_of(copy.storage), copy.clause));
  if (is_reduction(copy.start) || kind == OMP_CLAUSE_LINEAR || DECL_ARTIFICIAL(copy.storage) ||
      std::ranges::count(code.all, copy.variable) == 0)
    return;
  tree type = TREE_TYPE(copy.storage);
  const bool is_written = code.written.contains(copy.variable);
  copy.loses_value = is_gimple_reg_type(type) && copy.finish == NULL_TREE &&
                     copy.original == copy.variable && is_written;
  if (copy.loses_value) add_tag(copy.variable, {directive_, copy.clause, true});
  if (kind == OMP_CLAUSE_FIRSTPRIVATE) return;
  if (is_gimple_reg_type(type)) {
    add_tag(copy.storage, {directive_, copy.clause, false});
    block.add(call("blank", directive_, {constant(copy.clause)}));
  }
  // A structure may well be copied before its members have values, or get them from a constructor.
  const bool is_plain =
      is_gimple_reg_type(strip_array_types(type)) || (lang_GNU_C() && !is_written);
  copy.is_watched = is_plain && copy.is_in_memory;
  if (copy.is_watched) block.add(watch_note(copy.storage, size_of(copy.storage), copy.clause));
}

bool Copies::has_reductions() const {
  return std::ranges::any_of(copies_, [](const Copy& copy) { return is_reduction(copy.start); });
}

bool Copies::has_last_values() const {
  return std::ranges::any_of(copies_, [](const Copy& copy) { return copy.finish != NULL_TREE; });
}

void Copies::share_among_tasks(Block& block) {
  for (const Copy& copy : copies_) {
    if (copy.is_in_memory) stand_in(copy.storage, StandIn::for_tasks, block);
    if (is_reduction(copy.start) ||
        (copy.finish != NULL_TREE && last_step_of(copy.finish) == NULL_TREE))
      note_shared_heap_storage(copy.variable);
  }
}

/// The first thread is the first to start a loop, and stays until that is over.
void Copies::test_steps(Block& block, tree total) const {
  for (const Original& linear : originals_) {
    if (linear.step == NULL_TREE) continue;
    if (total == NULL_TREE) {
      noted().unchecked = "it has a `linear` variable in a nest that is not rectangular";
      return;
    }
    tree place = place_of(linear.clause);
    tree type = build_nonstandard_integer_type(TYPE_PRECISION(TREE_TYPE(place)), 1);
    tree expected = build2(PLUS_EXPR, uint64_type_node, linear.first_value,
                           build2(MULT_EXPR, uint64_type_node, unshare_expr(total), linear.step));
    tree test = note(Step::misread, directive_,
                     {compare(NE_EXPR, fold_convert(type, place), fold_convert(type, expected)),
                      constant(noted().suspect_reads.size())});
    noted().suspect_reads.push_back({linear.number, {}, true});
    block.add_if(noted().promise == Promise::iterations
                     ? compare(EQ_EXPR, block.own(abi::Own::thread, constant(0)), constant(0))
                     : NULL_TREE,
                 test);
  }
}

void Copies::copy_out(Block& block, tree is_last) const {
  Block steps(block.location());
  for (const Copy& copy : copies_) {
    if (copy.is_watched) block.add(watch_note(copy.storage, constant(0), copy.clause));
    if (copy.loses_value) block.add(call("lost", directive_, {constant(copy.clause)}));
    if (copy.finish == NULL_TREE) continue;
    steps.add(apply(last_step_of(copy.finish)));
    // Each thread of a team gives the counter of a `simd` loop the same last value.
    const bool is_counter = OMP_CLAUSE_CODE(copy.finish) == OMP_CLAUSE_LINEAR;
    if (is_counter) steps.add(note(Step::atomic, directive_));
    steps.add_if(copy.is_present,
                 lang_hooks.decls.omp_clause_assign_op(copy.finish, copy.original, copy.storage));
    if (is_counter) steps.add(note(Step::atomic_end, directive_));
  }
  if (!steps.is_empty()) block.add_if(is_last, steps.finish());
}

void Copies::combine(Block& block, bool is_shared) const {
  if (!has_reductions()) return;
  const auto exclude = [&](Step step) {
    if (is_shared)
      block.add(call("exclude", directive_,
                     {constant(static_cast<int>(step)), constant(0), constant(0)}));
  };
  exclude(Step::atomic);
  for (const Copy& copy : copies_) {
    if (!is_reduction(copy.start)) continue;
    Block steps(block.location());
    for_each_part(copy, steps, [&](tree own, tree original) {
      if (OMP_CLAUSE_REDUCTION_PLACEHOLDER(copy.start) != NULL_TREE)
        return steps.add(
            declared_step(copy, OMP_CLAUSE_REDUCTION_MERGE(copy.start), own, original));
      steps.assign(original, combination(OMP_CLAUSE_REDUCTION_CODE(copy.start), original, own));
    });
    block.add_if(copy.is_present, steps.finish());
  }
  exclude(Step::atomic_end);
}

void Copies::destroy(Block& block) const {
  for (const Copy& copy : copies_) {
    if (is_reduction(copy.start) && OMP_CLAUSE_REDUCTION_PLACEHOLDER(copy.start) == NULL_TREE)
      continue;
    Block steps(block.location());
    for_each_part(copy, steps, [&](tree own, tree /*original*/) {
      steps.add(lang_hooks.decls.omp_clause_dtor(copy.start, own));
    });
    if (!steps.is_empty()) block.add_if(copy.is_present, steps.finish());
  }
  for (std::size_t open = stand_ins_; open > 0; --open) {
    block.add(note(Step::stand_in, none,
                   {constant(0), constant(0), constant(static_cast<int>(StandIn::end))}));
  }
  for (const Original& original : originals_) {
    if (watches_updates(original.clause, place_of(original.clause)))
      block.add(watch_note(place_of(original.clause), constant(0), original.number));
    if (noted().promise == Promise::task &&
        OMP_CLAUSE_CODE(original.clause) != OMP_CLAUSE_IN_REDUCTION)
      block.add(stand_in_note(place_of(original.clause), StandIn::result));
  }
}

void broadcast(const std::vector<tree>& clauses, omp_clause_code code, Index directive,
               Block& block) {
  if (find_clause(clauses, code) == NULL_TREE) return;
  tree is_other = compare(NE_EXPR, block.own(abi::Own::thread, constant(0)), constant(0));
  for (tree clause : clauses) {
    if (OMP_CLAUSE_CODE(clause) != code) continue;
    tree own =
        code == OMP_CLAUSE_COPYIN ? OMP_CLAUSE_DECL(clause) : storage_of(OMP_CLAUSE_DECL(clause));
    tree address = build_fold_addr_expr(own);
    tree first =
        block.keep(fold_convert(TREE_TYPE(address), call("broadcast", directive, {address})));
    block.add_if(is_other, lang_hooks.decls.omp_clause_assign_op(clause, own, dereference(first)));
    block.add(call("barrier", directive));
  }
}

}  // namespace tbda::plugin::directives
