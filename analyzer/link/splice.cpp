// A callee's model is copied into the loop's, with its loops nested within those around the call.
// Its atoms are replaced by what their origins say, and each access goes to the array that its
// address then starts from:
//
//   void fill(double *to, int *n)     for (k = 0; k < *n; k++)   writes to + 8*k
//   fill(a[i], &width)                for (k = 0; k < width; k++)   writes a + 800*i + 8*k
#include "analyzer/link/splice.h"

#include <algorithm>

#include "analyzer/link/resolver.h"

namespace tbda::link {
namespace {

using format::Opcode;
using format::Origin;

constexpr std::size_t max_blocks = 1500;
constexpr std::size_t max_references = 30000;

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
    } while (resolver_.find_changing_loads());
    return std::move(draft_);
  }

 private:
  format::Region& model() { return draft_.note().model; }
  format::Algebra& algebra() { return draft_.algebra; }

  void add_loop() {
    const format::Function& function = program_.functions()[function_];
    draft_.function = outline_of(function, draft_.loop);
    draft_.sources = own_sources(program_, function_);
    arrays_.reset(own_);
    last_frames_.assign(1, none);
    draft_.frames = {{function_}};

    Frame root{function_, function, own_.model, own_.links};
    for (const format::Base& base : own_.links.bases) {
      if (own_.model.expressions[base.atom].op == Opcode::parameter)
        resolver_.value_of(root, base.atom);
    }
    for (const Origin& origin : own_.links.origins) {
      if (own_.model.expressions[origin.atom].op == Opcode::parameter)
        resolver_.value_of(root, origin.atom);
    }
    add_body(root);
    format::LoopHeader& header = draft_.note().header;
    for (Index* part : {&header.first, &header.limit, &header.step})
      *part = resolver_.value_of(root, *part);
    for (format::Block& block : model().blocks) {
      for (format::Access& access : block.accesses) access.last_frame = last_frames_[access.frame];
    }
  }

  void add_access(Frame& frame, const format::Access& given, int depth) {
    const auto base = std::ranges::find_if(frame.links.bases, [&](const format::Base& one) {
      return one.array == given.array && one.row == given.row;
    });
    if (base == frame.links.bases.end()) throw Unmodelled("has damaged notes");
    const Value address = algebra().add(resolver_.value_of(frame, base->atom),
                                        resolver_.value_of(frame, given.offset));
    format::Access access = arrays_.locate(address, frame.model.arrays[given.array].name, depth);
    access.reference = given.reference;
    access.size = resolver_.value_of(frame, given.size);
    access.is_trusted = given.is_trusted;
    access.root = frame.root(given.root);
    access.frame = frame.number;
    if (frame.caller != nullptr && given.reference != none) {
      access.reference = draft_.add_reference(frame.notes.references[given.reference],
                                              {{frame.function, given.reference}});
      for (const format::AtomicUpdate& update : frame.notes.openmp.updates) {
        if (update.reference == given.reference)
          draft_.note().updates.push_back({access.reference, update.begin, frame.function});
      }
    }
    if ((frame.caller != nullptr || access.array != given.array) && given.reference != none)
      arrays_.note_visit(access);
    if (frame.caller == nullptr && access.array != given.array)
      draft_.note().arrays[access.array].handle = {};
    draft_.note().arrays[access.array].is_in_header |= is_in_header(frame);
    arrays_.check_extent(access);
    model().blocks.back().accesses.push_back(std::move(access));
  }

  /// Whether the loop's own test makes the call, or one that leads to it.
  bool is_in_header(const Frame& frame) const {
    if (frame.caller == nullptr) return false;
    if (frame.caller->caller != nullptr) return is_in_header(*frame.caller);
    const format::Call& call = frame.caller->notes.calls[frame.call->call];
    return call.in_test && call.place.loop == draft_.loop;
  }

  Index loop_of(Frame& frame, Index loop) {
    if (frame.caller == nullptr) return loop;
    if (loop == none) return frame.loop;
    if (!frame.loops.contains(loop)) {
      const Index parent = loop_of(frame, frame.notes.loops[loop].parent);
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
    const Value truth = resolver_.value_of(frame, expression);
    return algebra().has_pointer(truth) ? algebra().data(algebra().depth_of(truth))
                                        : algebra().as_condition(truth, 1);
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

  /// Each unit's model takes the names at their word, which only the whole program can check.
  void check_names(const Frame& frame) const {
    if (frame.links.uses_allocator && program_.has_own_allocator())
      throw Unmodelled(frame.path +
                       "allocates memory, and the program has an allocator of its own");
    for (const std::string& symbol : frame.links.library_calls) {
      if (program_.replaces(symbol))
        throw Unmodelled(frame.path + "calls " +
                         program_.functions()[program_.definitions(symbol)[0]].name +
                         ", with which the program replaces a library's function");
    }
    // Even a pointer that is set ahead of the loop may lead GCC's oracle astray.
    for (const format::PointerObject& object : frame.notes.openmp.pointers.objects) {
      if (program_.has_other_name(object.symbol))
        throw Unmodelled(frame.path + "may use " +
                         object.symbol.substr(0, object.symbol.find('@')) +
                         ", which has a second name");
    }
  }

  void add_links(Frame& frame) {
    check_names(frame);
    format::Links& links = draft_.note().links;
    for (const auto& [block, expression] : frame.links.bounds) {
      const Value value = resolver_.value_of(frame, expression);
      if (!algebra().has_data(value)) links.bounds.push_back({frame.blocks[block].second, value});
    }
    for (const format::Fill& fill : frame.links.fills) {
      const format::Access first =
          arrays_.locate(resolver_.value_of(frame, fill.address), "", frame.depth);
      if (first.row.empty())
        links.fills.push_back({frame.blocks[fill.block].first, first.offset,
                               resolver_.value_of(frame, fill.size), first.array});
    }
    for (const Index address : frame.links.escapes)
      arrays_.forbid_copies(resolver_.value_of(frame, address), frame, Arrays::Way::by_address);
    format::Endings endings = frame.links.endings;
    // The loop's own text names the copies.
    if (frame.caller == nullptr && endings.callees.empty()) endings.globals.clear();
    links.endings.add(endings);
    links.has_vector_mathematics |= frame.links.has_vector_mathematics;
    links.may_add_stores |= frame.links.may_add_stores;
  }

  /// One that the run has come to would make a test fail every time.
  void add_barrier(Frame& frame, const format::Barrier& barrier) {
    const bool has_run = barrier.call != none
                             ? program_.has_run_call(frame.function, barrier.call)
                             : barrier.reference != none &&
                                   program_.has_run_reference(frame.function, barrier.reference);
    if (frame.has_run && has_run) throw Unmodelled(frame.path + barrier.reason);
    draft_.note().links.barriers.push_back(
        {.block = last_block(),
         .reason = frame.path + barrier.reason,
         .call = barrier.call,
         .reference = barrier.reference,
         .condition = barrier.condition != none ? condition(frame, barrier.condition) : none,
         .unless = barrier.unless});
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
    const std::string calls = "calls " + caller.notes.calls[call.call].callee;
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
    Frame frame{callee,  program_.functions()[callee],    summary.model,  summary.links, &caller,
                &call,   Index(last_frames_.size()),      depth_in(loop), loop,          before,
                has_run, caller.path + calls + ", which "};
    last_frames_.push_back(none);
    draft_.frames.push_back({callee, caller.number, call.call});
    std::ranges::copy(program_.definitions(call.symbol),
                      std::inserter(draft_.callees, draft_.callees.end()));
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
      caller.results[&call - caller.links.calls.data()] = resolver_.value_of(frame, summary.result);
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
      const Value value = resolver_.value_of(caller, call.arguments[number].value);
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
    if (!frame.links.calls.empty() || std::ranges::any_of(frame.notes.references, writes))
      throw Unmodelled(frame.path + "calls " + frame.notes.name + " back");
  }

  const Program& program_;
  ColdCalls cold_calls_;
  Index function_;
  const format::OpenMpLoop& own_;
  Draft draft_;
  Arrays arrays_{draft_};
  Resolver resolver_{program_, draft_, arrays_};
  std::vector<Index> last_frames_;  // by frame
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

std::vector<std::vector<Source>> own_sources(const Program& program, Index function) {
  std::vector<std::vector<Source>> sources;
  for (Index index = 0; index < program.functions()[function].references.size(); ++index)
    sources.push_back({{function, index}});
  return sources;
}

Draft splice(const Program& program, Index function, Index loop, ColdCalls cold_calls) {
  return Splicer(program, function, loop, cold_calls).splice();
}

}  // namespace tbda::link
