#include "gcc-plugin/transform/hot_loops.h"

namespace tbda::plugin {
namespace {

constexpr double hot_share = 0.02;  // of all iterations
constexpr double hot_share_for_threads = 0.002;

}  // namespace

void WeighedLoop::remark(dump_flags_t kind, const std::string& text) const {
  if (dump_enabled_p())
    dump_printf_loc(kind, dump_user_location_t::from_location_t(location), "tbda: %s\n",
                    text.c_str());
}

HotLoops::HotLoops(Evidence* evidence, bool uses_threads)
    : evidence_(evidence), uses_threads_(uses_threads) {
  weigh_from(0);
}

void HotLoops::weigh_from(int first_number) {
  for (basic_block block : all_blocks()) {
    class loop* loop = block->loop_father;
    gimple* test = last_statement(block);
    if (loop_outer(loop) == nullptr || test == nullptr || !loop_exits_from_bb_p(loop, block) ||
        loop->num < first_number || loops_[loop->num].location != UNKNOWN_LOCATION)
      continue;
    loops_[loop->num].location = gimple_location(test);
    const LoopEvidence* seen =
        evidence_ != nullptr ? evidence_->find(expand_location(gimple_location(test))) : nullptr;
    if (seen == nullptr || seen->invocations == 0) continue;
    loops_[loop->num].seen = seen;
    loops_[loop->num].mean_iterations = 1.0 * seen->iterations / seen->invocations;
    for (; loop_outer(loop) != nullptr; loop = loop_outer(loop))
      loops_[loop->num].work += seen->iterations;
  }
}

const WeighedLoop* HotLoops::find(const class loop* loop) const {
  const auto found = loops_.find(loop->num);
  return found != loops_.end() ? &found->second : nullptr;
}

bool HotLoops::is_open(const class loop* loop) const {
  const WeighedLoop* weighed = find(loop);
  return weighed != nullptr && is_open(*weighed);
}

bool HotLoops::has_open_loop() const {
  return std::ranges::any_of(loops_, [&](const auto& entry) { return is_open(entry.second); });
}

bool HotLoops::is_open(const WeighedLoop& loop) const {
  if (loop.is_settled) return false;
  if (evidence_ == nullptr) return true;
  if (!uses_threads_) return loop.work > hot_share * evidence_->iterations();
  return loop.work > hot_share_for_threads * evidence_->iterations() ||
         (loop.seen != nullptr && loop.seen->work > hot_share * evidence_->work());
}

}  // namespace tbda::plugin
