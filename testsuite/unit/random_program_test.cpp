// The whole product against the reference analyzer, on random C programs. Like all tests these run
// in a folder of their own, with `tbda` on the path and $TESTSUITE set.
#include "testsuite/generator/random_program.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "runtime/engine/engine.h"
#include "runtime/format/catalog.h"
#include "runtime/format/file.h"
#include "runtime/format/packed_events.h"
#include "runtime/format/trace.h"
#include "testsuite/generator/seeds.h"
#include "testsuite/reference/analyzer.h"
#include "testsuite/reference/difference.h"

namespace tbda::generator {
namespace {

using format::Index;
using format::none;
using format::Pairs;
using format::Profile;

void shell(const std::string& command) {
  if (std::system(command.c_str()) != 0) throw Error("failed: " + command);
}

testing::AssertionResult agree(const Profile& expected, const Profile& actual) {
  const std::string text = reference::difference(expected, actual);
  return testing::AssertionResult(text.empty()) << "\n" << text;
}

/// Without the addresses that regions report, which differ from run to run.
Profile without_bases(Profile profile) {
  for (format::RegionRun& run : profile.region_runs) {
    const format::Region& region = profile.functions[run.function].model.regions[run.region];
    for (std::size_t at = 0; at < run.hull.size(); ++at) {
      if (region.parameters[at].is_base) run.hull[at].reset();
    }
  }
  return profile;
}

Profile reference_of_trace(const std::string& path) {
  format::Catalog catalog;
  std::vector<abi::Word> stream;
  format::TraceReader trace(path);
  while (const std::optional<format::Chunk> chunk = trace.next()) {
    if (chunk->kind == format::ChunkKind::unit) catalog.add(chunk->payload);
    if (chunk->kind != format::ChunkKind::events) continue;
    std::ranges::copy(format::unpack_events(chunk->payload), std::back_inserter(stream));
  }
  const auto lookup = [&](std::uint32_t number) { return catalog.find(number); };
  Profile profile = reference::analyze(stream, lookup, Pairs::direct);

  // These programs are too short for the engine's short cuts, unless it is eager to take them.
  engine::Engine eager(lookup, {.tuning = {.least_block_work = 1,
                                           .work_per_counter = 0,
                                           .least_pattern_work = 1,
                                           .step_cost = 0.01}});
  eager.consume(stream);
  EXPECT_TRUE(agree(profile, eager.profile()));
  return profile;
}

/// What a narration tells as well: the accesses to memory, with everything numbered by its line.
Profile as_narrated(Profile profile) {
  const auto notes = [&](Index context) -> const format::Function& {
    return profile.functions[profile.contexts[context].function];
  };
  std::vector<format::Site> sites;
  std::vector<Index> renumbered;
  for (format::Site site : profile.sites) {
    const format::Reference& reference = notes(site.context).references[site.reference];
    const bool is_kept = reference.storage == format::Storage::memory;
    renumbered.push_back(is_kept ? sites.size() : none);
    site.reference = 2 * reference.place.location.line + (reference.is_write ? 1 : 0);
    if (is_kept) sites.push_back(site);
  }
  profile.sites = sites;
  for (format::Edge& edge : profile.edges) {
    edge.source = renumbered[edge.source];
    edge.sink = renumbered[edge.sink];
    edge.region_count = 0;
  }
  std::erase_if(profile.edges, [](const format::Edge& edge) { return edge.sink == none; });

  for (format::CallSite& site : profile.call_sites) {
    site.call = notes(site.context).calls[site.call].place.location.line;
  }
  for (format::Context& context : profile.contexts) {
    context.work = context.longest_iterations = 0;
    if (context.is_loop()) context.loop = notes(context.parent).loops[context.loop].location.line;
    if (context.call == none) continue;
    context.call = notes(context.parent).calls[context.call].place.location.line;
  }
  profile.work = 0;
  profile.region_runs.clear();
  return profile;
}

/// Notes in which each index is what narration.h makes of a line, and every call finds its callee.
format::Function narrated_notes(const std::string& name, Index lines) {
  format::Function notes;
  notes.name = name;
  notes.symbols = {""};
  notes.loops.resize(lines + 1);
  notes.calls.resize(lines + 1);
  notes.references.resize(2 * (lines + 1));
  for (Index line = 0; line <= lines; ++line) {
    notes.loops[line].location.line = notes.calls[line].place.location.line = line;
    notes.references[2 * line].place.location.line = line;
    notes.references[2 * line + 1].place.location.line = line;
    notes.references[2 * line + 1].is_write = true;
  }
  return notes;
}

Profile reference_of_narration(Index lines) {
  shell(R"(g++ -DNARRATE -I"$TESTSUITE/generator" -I"$TESTSUITE/.." random.c -o narrating)");
  shell("./narrating >random.events");
  const std::string bytes = format::read_file("random.events");
  std::vector<abi::Word> stream(bytes.size() / sizeof(abi::Word));
  std::memcpy(stream.data(), bytes.data(), bytes.size());

  std::vector<format::Function> functions{narrated_notes("main", lines)};
  for (int number = 1; number <= random_functions; ++number) {
    functions.push_back(narrated_notes(fmt::format("f{}", number), lines));
  }
  const auto lookup = [&](std::uint32_t number) { return &functions.at(number); };
  return as_narrated(reference::analyze(stream, lookup, Pairs::direct));
}

TEST(RandomProgram, NarrationEngineTraceAndReferenceAgreeAtEveryLevel) {
  for (const std::uint64_t seed : seeds(12)) {
    SCOPED_TRACE(fmt::format("FIRST_SEED={}; the program is left as random.c", seed));
    const std::string source = random_program(seed);
    format::write_file("random.c", source);
    const Profile narrated = reference_of_narration(std::ranges::count(source, '\n'));

    std::optional<Profile> unoptimised;
    for (const char* level : {"-O0", "-O2"}) {
      SCOPED_TRACE(level);
      shell(fmt::format(R"(tbda cc gcc {} -I"$TESTSUITE/generator" random.c -o random)", level));
      shell("tbda run -o online.tbda -- ./random");
      shell("tbda run --trace random.trace -- ./random");
      shell("tbda analyze random.trace -o replayed.tbda");
      const Profile online = without_bases(format::read_profile("online.tbda"));
      const Profile replayed = format::read_profile("replayed.tbda");
      if (!unoptimised) unoptimised = online;

      ASSERT_TRUE(agree(reference_of_trace("random.trace"), replayed)) << "the replay";
      ASSERT_TRUE(agree(without_bases(replayed), online)) << "the online engine";
      ASSERT_TRUE(agree(narrated, as_narrated(online))) << "the plugin";
      ASSERT_TRUE(agree(*unoptimised, online)) << "the optimiser";
    }
  }
}

}  // namespace
}  // namespace tbda::generator
