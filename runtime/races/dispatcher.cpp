#include "runtime/races/dispatcher.h"

#include <algorithm>
#include <utility>

#include "runtime/format/validate.h"
#include "runtime/races/own_engine.h"
#include "runtime/races/phases.h"

namespace tbda::races {
namespace {

using abi::Audience;
using abi::Op;
using abi::Step;
using format::require;

}  // namespace

class Dispatcher::Teams {
 public:
  Teams(const engine::FunctionLookup& lookup, const engine::Options& options)
      : lookup_(lookup),
        options_(options),
        is_whole_(!options.budget && options.selection.is_everything()),
        sites_(lookup),
        expander_(options.scripts) {}

  Records sift(Records records) {
    has_failed_ = true;
    const Records passed = take_all(records);
    has_failed_ = false;
    return passed;
  }

  Records take_all(Records records) {
    passed_.clear();
    while (!records.empty()) {
      const auto [plain, last] =
          depth_ > 0 && !may_hold_step(records) ? PlainRecords{records, {}} : before_step(records);
      if (!last.empty() && depth_ == 0) latest_.assign(last.begin(), last.end());
      records = records.subspan(plain.size());
      if (records.empty() && passed_.empty() && audience_ == Audience::first && !is_lost_) {
        check(plain);
        return plain;
      }
      take(plain);
      if (records.empty()) break;
      require(records.size() >= abi::record_size(records[0]), "event");
      take_step(records.data());
      records = records.subspan(abi::record_size(records[0]));
    }
    return passed_;
  }

  void add_to(format::Merger& merger) {
    if (depth_ > 0 && !has_failed_) phases_.settle();
    format::Profile profile = checker_.profile();
    profile.pairs = options_.pairs;
    merger.add(profile);
    if (is_lost_) merger.add_gap("the threads of a team had to run at once within one loop");
    if (is_stuck_) merger.add_gap("a task waited in vain, perhaps for code that comes after it");
    if (!checker_.has_seen_personal_work()) return;
    for (auto& [number, engine] : engines_) engine.add_to(merger);
  }

 private:
  /// Where the team with the threads was started.
  struct Origin {
    const Function* function = nullptr;
    Word token = 0;
    std::vector<Index> loops = {};  // around it, the innermost first
  };

  void pass(std::initializer_list<Word> words) {
    if (!is_lost_) passed_.insert(passed_.end(), words);
  }

  void check(Records records) {
    if (depth_ > 0) phases_.add(records);
  }

  void take(Records records) {
    check(records);
    if (audience_ == Audience::first) {
      if (!is_lost_) passed_.insert(passed_.end(), records.begin(), records.end());
      return;
    }
    if (has_own_engine()) own_engine().add(records);
    while (!records.empty()) {
      const auto [events, taken] = expander_.expand(records);
      pass_what_concerns_all(events);
      records = records.subspan(taken);
    }
  }

  /// The stream's engine must know which heap objects are new, and how the run goes on or ends.
  void pass_what_concerns_all(Records events) {
    for (const Word* at = events.data(); at != events.data() + events.size();
         at += abi::record_size(*at)) {
      switch (abi::op_of(*at)) {
        case Op::release:
          pass({head(Op::release, none), at[1]});
          break;
        case Op::allocate:
        case Op::adopt:
        case Op::reallocate:
        case Op::accesses_off:
        case Op::accesses_on:
        case Op::pause:
        case Op::unpause:
        case Op::death:
        case Op::shared:
        case Op::peers:
          if (!is_lost_) passed_.insert(passed_.end(), at, at + abi::record_size(*at));
          break;
        default:
          break;
      }
    }
  }

  void take_step(const Word* record) {
    const Step step = abi::step_of(record[0]);
    const Records whole(record, abi::record_size(*record));
    is_stuck_ |= step == Step::stuck;
    if (depth_ == 0 && step != Step::fork) return checker_.consume(whole, announced_place());
    if (step == Step::fork) begin_team(record);
    phases_.add(whole);
    depth_ -= step == Step::join ? 1 : 0;
    if (depth_ == 0 || (depth_ == 1 && step == Step::barrier)) phases_.end_phase();
    switch (step) {
      case Step::thread:
        require(record[2] <= static_cast<Word>(Audience::nobody), "thread");
        switch_to(record[1], static_cast<Audience>(record[2]));
        break;
      case Step::start:
        if (has_own_engine() && !own_engine().is_in_region()) enter_origin();
        break;
      case Step::end:
        if (has_own_engine() && own_engine().is_in_region()) leave_origin();
        break;
      case Step::guest:
        // The engine has not seen what the thread did to its stack since it was last a guest.
        require(record[1] <= record[2], "stack");
        pass({head(Op::forget), record[1], record[2] - record[1]});
        break;
      default:
        break;
    }
  }

  void switch_to(Word thread, Audience audience) {
    running_ = thread;
    audience_ = audience;
    is_lost_ |= audience == Audience::nobody;
    if (has_own_engine()) own_engine().forget_memory();
  }

  bool has_own_engine() const { return audience_ == Audience::own && is_whole_; }

  OwnEngine& own_engine() {
    return engines_.try_emplace(running_, lookup_, options_, kept_by_engines_).first->second;
  }

  /// Outside of a team, the code says where it is with an `Op::resume` before each directive.
  Activation announced_place() {
    const Records events = expander_.expand(latest_).events;
    for (std::size_t at = 0; at < events.size(); at += abi::record_size(events[at])) {
      if (abi::op_of(events[at]) == Op::resume)
        announced_ = {&sites_.function(abi::index_of(events[at])), events[at + 1]};
    }
    return announced_;
  }

  void begin_team(const Word* fork) {
    const bool has_threads = fork[1] > 1;
    if (depth_++ == 0) {
      require(announced_place().function != nullptr, "team");
      phases_.begin_team(announced_);
    } else if (has_threads) {
      phases_.settle();
    }
    if (has_threads)
      note_origin(depth_ == 1 ? announced_ : checker_.place(), abi::directive_of(*fork));
  }

  void note_origin(Activation place, Index directive) {
    origin_ = {place.function, place.token};
    const format::Function& notes = *place.function->notes;
    require(directive < notes.directives.size(), "directive");
    for (Index loop = notes.directives[directive].outer_loop; loop != none;
         loop = notes.loops[loop].parent)
      origin_.loops.push_back(loop);
  }

  void enter_origin() {
    std::vector<Word> records{head(Op::enter, origin_.function->number), origin_.token, 0};
    std::transform(origin_.loops.rbegin(), origin_.loops.rend(), std::back_inserter(records),
                   [](Index loop) { return head(Op::loop_reenter, loop); });
    own_engine().begin_region();
    own_engine().add(records);
  }

  void leave_origin() {
    std::vector<Word> records;
    records.reserve(origin_.loops.size() + 1);
    for (const Index loop : origin_.loops) records.push_back(head(Op::loop_done, loop));
    records.push_back(head(Op::leave));
    own_engine().add(records);
    own_engine().end_region();
  }

  const engine::FunctionLookup& lookup_;
  const engine::Options& options_;
  bool is_whole_;  // the run watches all accesses
  Sites sites_;
  Checker checker_{sites_};
  Phases phases_{checker_, options_.scripts};
  format::ScriptExpander expander_;
  std::size_t kept_by_engines_ = 0;  // in bytes
  std::map<Word, OwnEngine> engines_;
  std::vector<Word> passed_;
  std::vector<Word> latest_;  // record outside of a team
  Activation announced_;
  Origin origin_;
  Word running_ = 0;
  Audience audience_ = Audience::first;
  std::size_t depth_ = 0;  // the teams that are open, in all threads
  bool is_lost_ = false;
  bool is_stuck_ = false;
  bool has_failed_ = false;
};

Dispatcher::Dispatcher(engine::FunctionLookup lookup, engine::Options options)
    : lookup_(std::move(lookup)), options_(std::move(options)) {}

Dispatcher::~Dispatcher() = default;

Records Dispatcher::sift(Records records) {
  if (!teams_) teams_ = std::make_unique<Teams>(lookup_, options_);
  return teams_->sift(records);
}

void Dispatcher::add_to(format::Merger& merger) {
  if (teams_) teams_->add_to(merger);
}

}  // namespace tbda::races
