// A callee's model is copied into the loop's, with its loops nested within those around the call.
// Its atoms are replaced by what their origins say, and each access goes to the array that its
// address then starts from:
//
//   void fill(double *to, int *n)     for (k = 0; k < *n; k++)   writes to + 8*k
//   fill(a[i], &width)                for (k = 0; k < width; k++)   writes a + 800*i + 8*k
//
// What a callee loads on entry is looked up in the cells of its call, then in those of the calls
// around it. If none has it, it is a parameter of the whole loop, unless the loop may change it.
// Each such step trusts that nothing overwrites the value on the way. A trusted read records that,
// and the proof checks it like any other.
#include "analyzer/link/splice.h"

#include <algorithm>

namespace tbda::link {
namespace {

using format::Opcode;
using format::Origin;
using OriginKind = Origin::Kind;

constexpr std::size_t max_blocks = 1500;
constexpr std::size_t max_references = 30000;
constexpr Index roots_per_frame = 1 << 16;
constexpr Index unfollowed_root = none;

/// The loop itself, or one call within it.
struct Frame {
  Index function;
  const format::Region& model;
  const format::Links& links;
  Frame* caller = nullptr;
  const format::ModelledCall* call = nullptr;
  Index number = 0;
  int depth = 0;      // of the call
  Index loop = none;  // around the call
  Index block = 0;    // in which the call starts
  bool has_run = true;
  std::string path = {};  // "calls f, which "

  std::map<Index, Value> values = {};   // by expression
  std::map<Index, Value> results = {};  // by call
  std::map<Index, Index> loops = {};
  std::map<Value, const format::Actual*> copies = {};  // the arguments that locals start as
  std::vector<std::pair<Index, Index>> blocks = {};    // the first and last that each has become
};

class Splicer {
 public:
  Splicer(const Program& program, Index function, Index loop, ColdCalls cold_calls)
      : program_(program),
        cold_calls_(cold_calls),
        function_(function),
        own_(program.functions()[function].loops[loop].openmp) {
    draft_.loop = loop;
    draft_.parameters = own_.model.parameters;
  }

  Draft splice() && {
    do {
      add_loop();
    } while (find_changing_loads());
    return std::move(draft_);
  }

 private:
  using Load = std::tuple<Value, int, bool, bool>;  // an address, and the type that is read there

  const format::Function& function_of(const Frame& frame) const {
    return program_.functions()[frame.function];
  }
  format::Region& model() { return draft_.note().model; }
  format::Algebra& algebra() { return draft_.algebra; }

  void add_loop() {
    const format::Function& function = program_.functions()[function_];
    draft_.function = outline_of(function, draft_.loop);
    draft_.sources.clear();
    for (Index index = 0; index < function.references.size(); ++index)
      draft_.sources.push_back({{function_, index}});
    draft_.visited_arrays.clear();
    draft_.bases.assign(own_.arrays.size(), none);
    draft_.note().arrays = own_.arrays;
    model().arrays = own_.model.arrays;
    arrays_.clear();
    last_frames_.assign(1, none);

    Frame root{function_, own_.model, own_.links};
    for (const format::Base& base : own_.links.bases) {
      if (own_.model.expressions[base.atom].op == Opcode::parameter) value_of(root, base.atom);
    }
    for (const Origin& origin : own_.links.origins) {
      if (own_.model.expressions[origin.atom].op == Opcode::parameter) value_of(root, origin.atom);
    }
    add_body(root);
    format::LoopHeader& header = draft_.note().header;
    for (Index* part : {&header.first, &header.limit, &header.step}) *part = value_of(root, *part);
    for (format::Block& block : model().blocks) {
      for (format::Access& access : block.accesses) access.last_frame = last_frames_[access.frame];
    }
  }

  // Values.

  static const Origin* origin_of(const Frame& frame, Index atom) {
    const auto found = std::ranges::find(frame.links.origins, atom, &Origin::atom);
    return found != frame.links.origins.end() ? &*found : nullptr;
  }

  Value value_of(Frame& frame, Index index) {
    if (const auto found = frame.values.find(index); found != frame.values.end())
      return found->second;
    format::Expression expression = frame.model.expressions[index];
    for (Index& operand : expression.operands) operand = value_of(frame, operand);
    const bool counts_loops = expression.op == Opcode::iteration || expression.op == Opcode::data ||
                              expression.op == Opcode::first_failure;
    if (counts_loops) expression.value += frame.depth;
    if (counts_loops &&
        expression.value >= format::max_region_depth + (expression.op == Opcode::data ? 1 : 0))
      throw Unmodelled("is nested too deeply");
    if (expression.op != Opcode::parameter && expression.op != Opcode::data)
      return frame.values[index] = algebra().remake(expression, expression.operands);

    const Origin* known = origin_of(frame, index);
    const Origin origin = known != nullptr ? *known : Origin{index};
    std::optional<Value> value = frame.caller == nullptr && expression.op == Opcode::parameter
                                     ? own_parameter(frame, origin, expression.value)
                                     : resolve(frame, origin);
    // An old C program may pass a number for a pointer.
    if (value && !origin.is_pointer && algebra().has_pointer(*value)) value.reset();
    if (!value) {
      value = expression.op == Opcode::data ? algebra().data(expression.value, expression.operands)
                                            : algebra().data(frame.depth);
      if (origin.is_pointer) algebra().as_pointer(*value);
    }
    frame.values[index] = *value;
    if (origin.kind == OriginKind::element) add_lookup(frame, origin, *value);
    if (frame.caller == nullptr && origin.kind != OriginKind::result &&
        origin.kind != OriginKind::allocation)
      add_own_array(frame, index, *value);
    return *value;
  }

  void add_own_array(Frame& root, Index atom, Value value) {
    const auto base = std::ranges::find(root.links.bases, atom, &format::Base::atom);
    if (base == root.links.bases.end()) return;
    format::Base added{value, base->array, base->row};
    for (Index& level : added.row) level = value_of(root, level);
    if (added.row.empty()) draft_.bases[added.array] = value;
    arrays_.emplace(value, std::move(added));
  }

  Address address_from(Frame& frame, const Origin& origin) {
    return {origin.kind,
            origin.operands.empty() ? none : value_of(frame, origin.operands[0]),
            origin.number,
            origin.size,
            origin.is_restrict,
            origin.is_container,
            {frame.function, origin.node},
            origin.symbol};
  }

  Load load_of(const Frame& frame, const Origin& origin, Value address) const {
    const format::Parameter& type =
        frame.model.parameters[frame.model.expressions[origin.atom].value];
    return {address, type.bits, type.is_unsigned, type.is_base};
  }

  /// A callee that comes by the same value must get the same atom.
  Value own_parameter(Frame& root, const Origin& origin, Index number) {
    const Value value = algebra().make(Opcode::parameter, number);
    const Address address = address_from(root, origin);
    if (draft_.parameters[number].is_base) draft_.addresses[algebra().as_pointer(value)] = address;
    if (origin.kind == OriginKind::global) globals_.emplace(origin.symbol, value);
    if (origin.kind == OriginKind::member)
      members_.emplace(std::tuple(address.holder, origin.number, origin.size), value);
    if (origin.kind == OriginKind::load)
      loads_.emplace(load_of(root, origin, address.holder), value);
    if (origin.kind == OriginKind::distance)
      distances_.emplace(std::pair(address.holder, value_of(root, origin.operands[1])), value);
    return value;
  }

  Value new_parameter(Frame& frame, const Origin& origin) {
    const format::Expression& atom = frame.model.expressions[origin.atom];
    const Value value = algebra().make(Opcode::parameter, std::ssize(draft_.parameters));
    draft_.parameters.push_back(atom.op == Opcode::parameter ? frame.model.parameters[atom.value]
                                                             : format::Parameter{"", true});
    if (origin.is_pointer)
      draft_.addresses[algebra().as_pointer(value)] = address_from(frame, origin);
    return value;
  }

  template <class Key>
  Value shared_parameter(std::map<Key, Value>& known, const Key& key, Frame& frame,
                         const Origin& origin) {
    if (!known.contains(key)) known.emplace(key, new_parameter(frame, origin));
    if (origin.is_pointer) forbid_copies(known.at(key), frame, "names");
    return known.at(key);
  }

  /// Nothing for data.
  std::optional<Value> resolve(Frame& frame, const Origin& origin) {
    const auto operand = [&](int at) { return value_of(frame, origin.operands[at]); };
    switch (origin.kind) {
      case OriginKind::argument:
        return argument(frame, origin);
      case OriginKind::global:
        draft_.note().names_globals = true;
        if (origin.number >= 0 && frame.depth == 1) return moved_local(frame, origin);
        return shared_parameter(globals_, origin.symbol, frame, origin);
      case OriginKind::member:
        if (!draft_.addresses.contains(operand(0))) return std::nullopt;
        return shared_parameter(members_, {operand(0), origin.number, origin.size}, frame, origin);
      case OriginKind::local:
      case OriginKind::allocation:
        return local(frame, origin);
      case OriginKind::load:
        return entry_value(frame, origin);
      case OriginKind::distance:
        return distance(frame, origin, operand(0), operand(1));
      case OriginKind::result:
        if (!frame.results.contains(origin.number)) return std::nullopt;
        return frame.results.at(origin.number);
      default:
        return std::nullopt;
    }
  }

  static const format::Actual* actual_of(const Frame& frame, std::int64_t number) {
    const bool is_given = frame.call != nullptr && number >= 0 &&
                          number < std::ssize(frame.call->arguments) &&
                          frame.call->arguments[number].value != none;
    return is_given ? &frame.call->arguments[number] : nullptr;
  }

  std::optional<Value> argument(Frame& frame, const Origin& origin) {
    const format::Actual* actual = actual_of(frame, origin.number);
    // What a comparison is given, the model has the library read already.
    if (frame.call != nullptr && frame.call->is_repeated && origin.is_pointer)
      return local(frame, origin);
    if (actual == nullptr || actual->is_copy) return std::nullopt;
    const Value value = value_of(*frame.caller, actual->value);
    const Value base = algebra().base_of(value);
    // From an element on, a Fortran callee may run across the rows of an array.
    if (origin.is_pointer && origin.size == 0 && base != none)
      model().arrays[array_at(base, "").array].indexing = format::Indexing::linear;
    return value;
  }

  Value local(Frame& frame, const Origin& origin) {
    if (origin.kind == OriginKind::allocation && program_.has_own_allocator())
      throw Unmodelled(frame.path +
                       "allocates memory, and the program has an allocator of its own");
    const Value value = new_parameter(frame, origin);
    draft_.note().arrays[array_at(value, "").array].is_local = true;
    if (const format::Actual* actual = actual_of(frame, origin.number))
      frame.copies[value] = actual;
    return value;
  }

  /// With -fopenmp each call has its own, so a proof must show that none reads what another left.
  Value moved_local(Frame& frame, const Origin& origin) {
    const format::MovedLocal& local = function_of(frame).openmp.moved_locals[origin.number];
    const Value value = new_parameter(frame, origin);
    const Index array = array_at(value, local.name).array;
    draft_.note().arrays[array].variable = draft_.note().variables.size();
    draft_.note().variables.push_back({.name = local.name,
                                       .no_reduction = local.name + " belongs to a callee",
                                       .bytes = local.bytes,
                                       .moved_local = {{frame.function, origin.number}}});
    return value;
  }

  void add_lookup(Frame& frame, const Origin& origin, Value atom) {
    const Value address = value_of(frame, origin.operands[0]);
    if (origin.size < 2 || origin.size > 8 || algebra().has_data(address)) return;
    const format::Access load = locate(address, "", frame.depth);
    draft_.note().links.lookups.push_back(
        {atom, load.array, load.offset, int(origin.size), origin.number != 0});
  }

  std::optional<Value> distance(Frame& frame, const Origin& origin, Value to, Value from) {
    const Value rest = algebra().subtract(to, from);
    if (!algebra().has_pointer(rest)) return rest;
    if (!draft_.addresses.contains(to) || !draft_.addresses.contains(from) || is_local(to) ||
        is_local(from))
      return std::nullopt;
    return shared_parameter(distances_, {to, from}, frame, origin);
  }

  bool is_local(Value base) {
    return arrays_.contains(base) && draft_.note().arrays[arrays_.at(base).array].is_local;
  }

  struct Trust {
    Value address;
    const Frame* within;
    Index root = unfollowed_root;
  };

  std::optional<Value> entry_value(Frame& frame, const Origin& origin) {
    if (frame.model.expressions[origin.atom].op != Opcode::parameter) return std::nullopt;
    Value address = value_of(frame, origin.operands[0]);
    const Load load = load_of(frame, origin, address);
    const int bits = std::get<1>(load);
    std::vector<Trust> trusts;
    const auto trusting = [&](Value value) {
      for (const Trust& trust : algebra()[value].op != Opcode::data ? trusts : std::vector<Trust>())
        add_trusted_read(trust, (bits + 7) / 8, frame.block);
      return algebra()[value].op != Opcode::data ? std::optional(value) : std::nullopt;
    };
    Frame* at = &frame;
    for (; at->caller != nullptr; at = at->caller) {
      const Value base = algebra().base_of(address);
      if (const auto copy = at->copies.find(base); copy != at->copies.end()) {
        const Value given = value_of(*at->caller, copy->second->value);
        if (!copy->second->is_copy)
          return address == base && bits == 64 ? trusting(given) : std::nullopt;
        address = algebra().add(algebra().subtract(address, base), given);
      }
      for (const format::KnownCell& cell : at->call->cells) {
        if (cell.bits != bits || cell.is_unsigned != std::get<2>(load) ||
            value_of(*at->caller, cell.address) != address)
          continue;
        if (cell.root != none)
          trusts.push_back({address, at->caller, at->caller->number * roots_per_frame + cell.root});
        return trusting(value_of(*at->caller, cell.value));
      }
      trusts.push_back({address, at->caller});
    }
    const Value base = algebra().base_of(address);
    if (base == none || algebra().depth_of(address) > 0 || algebra().has_data(address) ||
        is_local(base) || changing_.contains(address))
      return std::nullopt;
    invariant_addresses_.emplace(address, (bits + 7) / 8);
    const Value value = shared_parameter(loads_, load_of(frame, origin, address), frame, origin);
    if (origin.is_pointer) draft_.addresses[value].holder = address;
    return trusting(value);
  }

  void add_trusted_read(const Trust& trust, int bytes, Index block) {
    format::Access access = locate(trust.address, "", algebra().depth_of(trust.address));
    access.reference =
        draft_.add_reference({.place = {}, .size = std::uint64_t(bytes), .variable = ""}, {});
    access.size = algebra().constant(bytes);
    access.is_trusted = true;
    access.root = trust.root;
    access.frame = trust.within->number;
    model().blocks[block].accesses.push_back(access);
  }

  /// Those that were taken for parameters, although the loop plainly writes there. They will be
  /// data.
  bool find_changing_loads() {
    const std::size_t before = changing_.size();
    for (const auto& [address, bytes] : std::exchange(invariant_addresses_, {})) {
      const format::Access load = locate(address, "", 0);
      const Index variable = draft_.note().arrays[load.array].variable;
      const auto overwrites = [&, bytes = bytes](const format::Access& access) {
        if (access.array != load.array || access.reference == none ||
            !draft_.function.references[access.reference].is_write)
          return false;
        const auto ahead = algebra().constant_of(algebra().subtract(load.offset, access.offset));
        return ahead ? *ahead > -bytes &&
                           *ahead < algebra().constant_of(access.size).value_or(INT64_MAX)
                     : variable != none && !draft_.note().variables[variable].is_structure;
      };
      for (const format::Block& block : model().blocks) {
        if (std::ranges::any_of(block.accesses, overwrites)) changing_.insert(address);
      }
    }
    return changing_.size() > before;
  }

  // Arrays.

  const format::Base& array_at(Value base, const std::string& name) {
    const auto [found, is_new] =
        arrays_.try_emplace(base, format::Base{base, Index(model().arrays.size())});
    if (is_new) {
      const bool is_data = algebra()[base].op == Opcode::data;
      if (is_data) found->second.row = {base};
      model().arrays.push_back({"", none, true, false, Index(found->second.row.size()), {}});
      draft_.note().arrays.emplace_back();
      draft_.bases.push_back(is_data ? none : base);
    }
    std::string& known = model().arrays[found->second.array].name;
    if (known.empty()) known = name;
    return found->second;
  }

  format::Access locate(Value address, const std::string& name, int depth) {
    Value base = algebra().base_of(address);
    if (base == none) address = base = algebra().as_pointer(algebra().data(depth));
    const format::Base& found = array_at(base, name);
    return {.array = found.array, .row = found.row, .offset = algebra().subtract(address, base)};
  }

  /// A clause gives a thread's copy to the loop's own text, and so to the arguments of its calls.
  void forbid_copies(Value address, const Frame& frame, const std::string& verb) {
    const auto found = arrays_.find(algebra().base_of(address));
    if (found == arrays_.end()) return;
    format::LoopArray& array = draft_.note().arrays[found->second.array];
    array.pointer.clear();
    if (array.variable == none) return;
    format::LoopVariable& variable = draft_.note().variables[array.variable];
    variable.no_copy = variable.no_reduction = "the callee " + function_of(frame).name + " " +
                                               verb + " " + variable.name +
                                               ", which a clause would not change";
  }

  void add_access(Frame& frame, const format::Access& given, int depth) {
    const auto base = std::ranges::find_if(frame.links.bases, [&](const format::Base& one) {
      return one.array == given.array && one.row == given.row;
    });
    if (base == frame.links.bases.end()) throw Unmodelled("has damaged notes");
    const Value address = algebra().add(value_of(frame, base->atom), value_of(frame, given.offset));
    format::Access access = locate(address, frame.model.arrays[given.array].name, depth);
    access.reference = given.reference;
    access.size = value_of(frame, given.size);
    access.is_trusted = given.is_trusted;
    access.root = frame.number * roots_per_frame + given.root;
    access.frame = frame.number;
    if (frame.caller != nullptr && given.reference != none) {
      access.reference = draft_.add_reference(function_of(frame).references[given.reference],
                                              {{frame.function, given.reference}});
    }
    if ((frame.caller != nullptr || access.array != given.array) && given.reference != none)
      note_visit(access);
    check_extent(access);
    model().blocks.back().accesses.push_back(std::move(access));
  }

  /// A copy has the size that its variable is declared with, which a base class or the first of
  /// several elements understates.
  void check_extent(const format::Access& access) {
    const Index index = draft_.note().arrays[access.array].variable;
    if (index == none) return;
    format::LoopVariable& variable = draft_.note().variables[index];
    const std::int64_t offset = algebra().constant_of(access.offset).value_or(-1);
    const std::int64_t size = algebra().constant_of(access.size).value_or(INT64_MAX);
    const bool may_be_part = variable.is_scalar || (variable.is_referent && variable.is_structure);
    if (may_be_part && (offset < 0 || size > std::int64_t(variable.bytes) - offset))
      variable.no_copy = variable.no_reduction =
          "it may touch more of " + variable.name + " than a copy would hold";
  }

  /// A reduction combines the elements that its variable is declared with.
  void note_visit(const format::Access& access) {
    draft_.visited_arrays.insert(access.array);
    format::LoopArray& array = draft_.note().arrays[access.array];
    const format::ScalarType type = draft_.function.references[access.reference].type;
    if (type == array.element_type && type > format::ScalarType::other) return;
    array.pointer.clear();
    if (array.variable == none) return;
    format::LoopVariable& variable = draft_.note().variables[array.variable];
    if (variable.no_reduction.empty())
      variable.no_reduction =
          "a callee updates " + variable.name + " as another type than a reduction would";
  }

  // Control.

  Index loop_of(Frame& frame, Index loop) {
    if (frame.caller == nullptr) return loop;
    if (loop == none) return frame.loop;
    if (!frame.loops.contains(loop)) {
      const Index parent = loop_of(frame, function_of(frame).loops[loop].parent);
      frame.loops[loop] = draft_.function.loops.size();
      draft_.function.loops.push_back({.location = {}, .parent = parent, .inductions = {}});
    }
    return frame.loops[loop];
  }

  int depth_in(Index loop) const {
    return loop == draft_.loop ? 1 : 1 + depth_in(draft_.function.loops[loop].parent);
  }

  void open_block(format::Block block) {
    if (model().blocks.size() >= max_blocks || draft_.sources.size() >= max_references)
      throw Unmodelled("is too large, with all that it calls");
    if (depth_in(block.loop) > format::max_region_depth) throw Unmodelled("is nested too deeply");
    model().blocks.push_back(std::move(block));
  }

  Index last_block() { return model().blocks.size() - 1; }

  Value condition(Frame& frame, Index expression) {
    const Value truth = value_of(frame, expression);
    return algebra().has_data(truth) || algebra().has_pointer(truth)
               ? algebra().data(algebra().depth_of(truth))
               : truth;
  }

  void add_body(Frame& frame) {
    auto call = frame.links.calls.begin();
    for (Index index = 0; const format::Block& given : frame.model.blocks) {
      if (index > 0 || frame.caller == nullptr) {  // a callee's first goes on from the call
        format::Block block{
            .loop = loop_of(frame, given.loop), .branches = {}, .accesses = {}, .inputs = {}};
        for (const format::Branch& branch : given.branches)
          block.branches.push_back(
              {frame.blocks[branch.from].second, condition(frame, branch.condition)});
        if (given.twin != none) block.twin = frame.blocks[given.twin].first;
        open_block(std::move(block));
      }
      const Index first = last_block();
      const int depth = depth_in(model().blocks.back().loop);
      for (const format::Barrier& barrier : frame.links.barriers) {
        if (barrier.block == index) add_barrier(frame, barrier);
      }
      for (Index position = 0; position <= given.accesses.size(); ++position) {
        for (;
             call != frame.links.calls.end() && call->block == index && call->position == position;
             ++call)
          add_call(frame, *call);
        if (position < given.accesses.size()) add_access(frame, given.accesses[position], depth);
      }
      if (given.repeats) model().blocks.back().repeats = true;
      frame.blocks.emplace_back(first, last_block());
      ++index;
    }
    add_links(frame);
  }

  void add_links(Frame& frame) {
    format::Links& links = draft_.note().links;
    for (const auto& [block, expression] : frame.links.bounds) {
      const Value value = value_of(frame, expression);
      if (!algebra().has_data(value)) links.bounds.push_back({frame.blocks[block].second, value});
    }
    for (const Index address : frame.links.escapes)
      forbid_copies(value_of(frame, address), frame, "keeps the address of");
    format::Endings endings = frame.links.endings;
    // The loop's own text names the copies.
    if (frame.caller == nullptr && endings.callees.empty()) endings.globals.clear();
    links.endings.add(endings);
  }

  /// One that the run has come to would make a test fail every time.
  void add_barrier(const Frame& frame, const format::Barrier& barrier) {
    const bool has_run = barrier.call != none
                             ? program_.has_run_call(frame.function, barrier.call)
                             : barrier.reference != none &&
                                   program_.has_run_reference(frame.function, barrier.reference);
    if (frame.has_run && has_run) throw Unmodelled(frame.path + barrier.reason);
    draft_.note().links.barriers.push_back({last_block(), frame.path + barrier.reason});
  }

  /// To follow "calls f".
  std::optional<std::string> objection_to(const Frame& caller, Index callee) const {
    if (callee == none) return "";
    const format::OpenMpFunction& facts = program_.functions()[callee].openmp;
    if (!facts.summary.no_model.empty()) return ", which " + facts.summary.no_model;
    if (facts.catches) return ", which catches exceptions";
    if (facts.starts_threads) return ", whose file has directives or threads of its own";
    for (const Frame* frame = &caller; frame != nullptr; frame = frame->caller) {
      if (frame->function == callee) return " recursively";
    }
    return std::nullopt;
  }

  void add_call(Frame& caller, const format::ModelledCall& call) {
    const Index callee = program_.callee(call.symbol);
    const std::string calls = "calls " + function_of(caller).calls[call.call].callee;
    if (const std::optional<std::string> objection = objection_to(caller, callee))
      return add_barrier(caller, {0, calls + *objection, call.call});
    const bool has_run = caller.has_run && program_.has_run_call(caller.function, call.call);
    draft_.has_cold_calls |= !has_run;
    if (!has_run && cold_calls_ == ColdCalls::avoided) return add_barrier(caller, {0, calls});
    const format::Summary& summary = program_.functions()[callee].openmp.summary;
    if (summary.model.blocks.empty()) return add_last_call(caller, call);

    const Index before = last_block();
    const Index loop = model().blocks[before].loop;
    const Value always = algebra().constant(1);
    Frame frame{callee,
                summary.model,
                summary.links,
                &caller,
                &call,
                Index(last_frames_.size()),
                depth_in(loop),
                loop,
                before,
                has_run,
                caller.path + calls + ", which "};
    last_frames_.push_back(none);
    stack_bytes_ += summary.frame_bytes;
    draft_.note().local_bytes =
        std::max(draft_.note().local_bytes, own_.local_bytes + stack_bytes_);
    if (call.is_repeated) {
      require_only_reads(frame);
      open_block({.loop = loop,
                  .branches = {{before, algebra().data(frame.depth)}},
                  .accesses = {},
                  .inputs = {}});
    }
    add_body(frame);
    if (summary.result != none && !call.is_repeated)
      caller.results[&call - caller.links.calls.data()] = value_of(frame, summary.result);
    stack_bytes_ -= summary.frame_bytes;
    last_frames_[frame.number] = last_frames_.size() - 1;
    if (last_block() == before) return;
    format::Block after{.loop = loop, .branches = {}, .twin = before, .accesses = {}, .inputs = {}};
    for (const Index block : summary.returns)
      after.branches.push_back({frame.blocks[block].second, always});
    if (call.is_repeated) after.branches.push_back({before, always});
    open_block(std::move(after));
  }

  /// Of a function that never returns.
  void add_last_call(Frame& caller, const format::ModelledCall& call) {
    format::Endings endings{.callees = {call.symbol}};
    for (Index number = 0; number < call.arguments.size(); ++number) {
      if (call.arguments[number].value == none) continue;
      const Value value = value_of(caller, call.arguments[number].value);
      const auto known = draft_.addresses.find(algebra().base_of(value));
      const bool is_named = known != draft_.addresses.end() &&
                            number != format::static_chain_argument &&
                            (known->second.is_restrict || known->second.is_variable());
      endings.follows_pointers |= algebra().has_pointer(value) && !is_named;
    }
    draft_.note().links.endings.add(endings);
  }

  /// Then it makes no difference how often the function is called.
  void require_only_reads(const Frame& frame) const {
    const auto writes = [](const format::Reference& reference) {
      return reference.is_write && reference.storage != format::Storage::scalar &&
             reference.role.home != format::Home::local;
    };
    if (!frame.links.calls.empty() || std::ranges::any_of(function_of(frame).references, writes))
      throw Unmodelled(frame.path + "calls " + function_of(frame).name + " back");
  }

  const Program& program_;
  ColdCalls cold_calls_;
  Index function_;
  const format::OpenMpLoop& own_;
  Draft draft_;
  std::map<std::string, Value> globals_;
  std::map<std::tuple<Value, std::int64_t, std::uint64_t>, Value> members_;
  std::map<Load, Value> loads_;
  std::map<std::pair<Value, Value>, Value> distances_;
  std::map<Value, int>
      invariant_addresses_;  // of the loads that became parameters, with their bytes
  std::set<Value> changing_;
  std::map<Value, format::Base> arrays_;  // by the atom that they start from
  std::vector<Index> last_frames_;        // by frame
  std::uint64_t stack_bytes_ = 0;
};

}  // namespace

format::Function outline_of(const format::Function& function, Index loop) {
  format::Function outline;
  outline.name = function.name;
  outline.language = function.language;
  outline.references = function.references;
  for (const format::Loop& given : function.loops)
    outline.loops.push_back({given.location, given.parent, given.form, given.inductions});
  format::OpenMpLoop& note = outline.loops[loop].openmp = function.loops[loop].openmp;
  note.model = {};
  note.arrays = {};
  note.links = {};
  return outline;
}

Draft splice(const Program& program, Index function, Index loop, ColdCalls cold_calls) {
  return Splicer(program, function, loop, cold_calls).splice();
}

}  // namespace tbda::link
