#include "runtime/speculation/chunk.h"

#include <cerrno>
#include <cstring>

namespace tbda::speculation {
namespace {

/// With more entries than this, a chunk waits for its turn: it may be running wild on stale data.
constexpr std::size_t unchecked_entries = 1 << 16;
/// With more than this, it leaves its iterations to the original loop.
constexpr std::size_t most_entries = 1 << 22;

[[gnu::tls_model("initial-exec")]] thread_local Chunk* running_chunk = nullptr;

/// Calls `visit(word's address, mask, shift, offset, size)` for each word that the bytes lie in.
template <class Visit>
void for_each_word(Address address, std::size_t size, Visit visit) {
  for (std::size_t offset = 0; offset < size;) {
    const std::size_t skipped = (address + offset) % Word::size;
    const std::size_t part = std::min(size - offset, Word::size - skipped);
    const std::uint64_t mask = UINT64_MAX >> (8 * (Word::size - part)) << (8 * skipped);
    visit(address + offset - skipped, mask, 8 * skipped, offset, part);
    offset += part;
  }
}

Address this_frame() { return reinterpret_cast<Address>(__builtin_frame_address(0)); }

}  // namespace

Chunk::Chunk(Loop& loop) : loop_(loop), windows_(loop.sites.size()) {
  for (const char letter : loop.sites) {
    if (SiteKind{letter} == SiteKind::store) store_sites_.push_back(sites_.size());
    sites_.push_back({SiteKind{letter}});
  }
}

Chunk* Chunk::running() { return running_chunk; }

Outcome Chunk::run(std::uint64_t first, std::uint64_t count) {
  first_ = first;
  outcome_ = Outcome::valid;
  writes_.clear();
  reads_.clear();
  deferred_.clear();
  for (const std::size_t site : store_sites_) sites_[site].hull = {};

  errno = 0;
  raised_ = run_in(loop_.environment, [&] { run_body(count); });
  error_number_ = errno;

  if (!loop_.order.await(first)) return Outcome::cancelled;
  return validate() ? outcome_ : Outcome::stale;
}

void Chunk::run_body(std::uint64_t count) {
  frames_.begin = frames_.end = this_frame();
  if (sigsetjmp(exit_, 0) == 0) {
    running_chunk = this;
    completed_ = loop_.body(loop_.variables, first_, count, windows_.data());
  }
  running_chunk = nullptr;
}

void Chunk::abandon(Outcome outcome) {
  outcome_ = outcome;
  siglongjmp(exit_, 1);
}

void Chunk::load(std::size_t site, Address from, std::byte* value, std::size_t size) {
  frames_.begin = std::min(frames_.begin, this_frame());
  const bool is_logged = sites_[site].kind == SiteKind::logged_load;
  if (!is_logged) {
    Hull& hull = sites_[site].hull;
    hull.add({from, from + size});
    windows_[site] = {hull.begin, hull.end - hull.begin - size + 1};
  }
  for_each_word(from, size, [&](Address word, auto mask, auto shift, auto offset, auto part) {
    const Word own = is_logged ? writes_.find(word) : Word{};
    const Word read = Word::read(word, mask & ~own.mask);
    if (is_logged && read.mask != 0 && !frames_.holds(word)) reads_.push_back(read);
    const std::uint64_t bits = (own.bits | read.bits) >> shift;
    std::memcpy(value + offset, &bits, part);
  });
}

void Chunk::store(std::size_t site, Address to, const std::byte* value, std::size_t size) {
  frames_.begin = std::min(frames_.begin, this_frame());
  sites_[site].hull.add({to, to + size});
  for_each_word(to, size, [&](Address word, auto mask, auto shift, auto offset, auto part) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, value + offset, part);
    writes_.put({word, mask, bits << shift});
  });
}

void Chunk::defer(void (*update)(void*, const void*), void* variable, const void* operand,
                  std::size_t size) {
  deferred_.push_back({update, variable, {}});
  std::memcpy(&deferred_.back().operand, operand, size);
}

void Chunk::poll() {
  const std::size_t entries = reads_.size() + writes_.words().size() + deferred_.size();
  if (entries > unchecked_entries) loop_.order.await(first_);
  if (loop_.order.is_closed()) abandon(Outcome::cancelled);
  if (!loop_.order.is_turn_of(first_)) return;
  if (!validate()) abandon(Outcome::stale);
  if (entries > most_entries) abandon(Outcome::stuck);
}

bool Chunk::is_stored_to(const Hull& hull) const {
  return std::ranges::any_of(store_sites_, [&](std::size_t site) {
    return hull.overlaps(sites_[site].hull) || hull.overlaps(loop_.stored[site]);
  });
}

/// In this chunk's turn, when memory stands still.
bool Chunk::validate() {
  bool is_valid = std::ranges::all_of(reads_, [](const Word& word) {
    return Word::read(word.address, word.mask).bits == word.bits;
  });
  reads_.clear();
  for (std::size_t site = 0; site < sites_.size(); ++site) {
    if (sites_[site].kind != SiteKind::load || !is_stored_to(sites_[site].hull)) continue;
    sites_[site].kind = SiteKind::logged_load;
    windows_[site] = {};
    is_valid = false;
  }
  return is_valid;
}

std::uint64_t Chunk::commit() {
  for (const Word& word : writes_.words()) {
    if (!frames_.holds(word.address)) word.write();
  }
  add_flags(loop_.raised, raised_);
  const auto update = [&] {
    for (const Deferred& call : deferred_) call.update(call.variable, &call.operand);
  };
  if (!deferred_.empty()) add_flags(loop_.raised, run_in(loop_.environment, update));
  for (const std::size_t site : store_sites_) loop_.stored[site].add(sites_[site].hull);
  if (error_number_ != 0) loop_.error_number = error_number_;
  return completed_;
}

}  // namespace tbda::speculation
