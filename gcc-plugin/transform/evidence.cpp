#include "gcc-plugin/transform/evidence.h"

#include "gcc-plugin/analysis/places.h"
#include "runtime/format/file.h"

namespace tbda::plugin {
namespace {

/// The notes have no checksum of a system header, whose path stands in for it.
std::uint64_t key_of_system_header(const std::string& path) {
  return std::hash<std::string>()(path);
}

std::pair<std::uint64_t, std::uint32_t> keyword_line(const format::Function& function, Index loop) {
  const format::Location& location = function.loops[loop].location;
  const format::SourceFile& file = function.files[location.file];
  return {file.is_system ? key_of_system_header(file.path) : file.checksum, location.line};
}

}  // namespace

Evidence::Evidence(const std::string& path) : path_(path) {
  const format::Profile profile = format::read_profile(path);
  work_ = profile.work;
  is_partial_ = !profile.gaps.empty();
  for (const format::Function& function : profile.functions) {
    for (const format::SourceFile& file : function.files) {
      if (file.checksum == 0) continue;
      known_texts_.insert(file.checksum);
      known_names_.insert({file.name, file.path});
    }
  }
  add_loops(profile);
  add_conflicts(profile);
  add_parameters(profile);
}

void Evidence::add_loops(const format::Profile& profile) {
  for (const format::Function& function : profile.functions) {
    for (Index loop = 0; loop < function.loops.size(); ++loop) {
      const Line keyword = keyword_line(function, loop);
      loops_[keyword];
      const std::vector<format::Lines>& body = function.loops[loop].shape.stretches;
      for (Line line = keyword; !body.empty() && ++line.second < body.front().first;) {
        header_lines_[line] = keyword;
      }
    }
  }
  for (const format::Context& context : profile.contexts) {
    if (!context.is_loop()) continue;
    LoopEvidence& loop = loops_[keyword_line(profile.functions[context.function], context.loop)];
    loop.invocations += context.invocations;
    loop.iterations += context.iterations;
    loop.work += context.work;
    iterations_ += context.iterations;
  }
}

/// The vectoriser sees to scalars in registers itself, and an accumulator in memory becomes one.
void Evidence::add_conflicts(const format::Profile& profile) {
  const auto reference = [&](Index site) -> const format::Reference& {
    const Index function = profile.contexts[profile.sites[site].context].function;
    return profile.functions[function].references[profile.sites[site].reference];
  };
  for (const format::Edge& edge : profile.edges) {
    if (edge.carrier == none || reference(edge.sink).storage == format::Storage::scalar) continue;
    const format::Context& carrier = profile.contexts[edge.carrier];
    LoopEvidence& loop = loops_[keyword_line(profile.functions[carrier.function], carrier.loop)];
    const bool is_update = reference(edge.source).role.update && reference(edge.sink).role.update;
    (is_update ? loop.updates : loop.conflicts) += edge.carrier_iterations;
  }
}

void Evidence::add_parameters(const format::Profile& profile) {
  for (const format::RegionRun& run : profile.region_runs) {
    const format::Function& function = profile.functions[run.function];
    const format::Region& region = function.model.regions[run.region];
    std::set<Index> loops;
    for (const format::Block& block : region.blocks) loops.insert(block.loop);
    loops.erase(none);
    for (Index parameter = 0; parameter < run.hull.size(); ++parameter) {
      const std::string& name = region.parameters[parameter].name;
      const std::optional<format::Interval>& values = run.hull[parameter];
      if (!values || name.empty() || region.parameters[parameter].is_base) continue;
      for (const Index loop : loops) {
        format::Interval& all =
            loops_[keyword_line(function, loop)].parameters.emplace(name, *values).first->second;
        all = {std::min(all.low, values->low), std::max(all.high, values->high)};
      }
    }
  }
}

std::uint64_t Evidence::checksum(const char* file) {
  const auto [found, is_new] = checksums_.try_emplace(file);
  if (is_new) found->second = format::checksum_of_file(file);
  return found->second;
}

bool Evidence::is_current(const char* file) {
  if (is_partial_) {
    if (reported_.insert("").second) {
      warning_at(UNKNOWN_LOCATION, 0, "the profile %qs is partial, and is not used", path_.c_str());
    }
    return false;
  }
  if (known_texts_.contains(checksum(file))) return true;
  if (!known_names_.contains(recorded_name(file)) && !known_names_.contains(recorded_path(file)))
    return true;
  if (reported_.insert(file).second) {
    warning_at(UNKNOWN_LOCATION, 0,
               "the profile %qs is stale, and is not used: %qs has changed; profile it again",
               path_.c_str(), file);
  }
  return false;
}

const LoopEvidence* Evidence::find(const expanded_location& test) {
  if (test.file == nullptr || !is_current(test.file)) return nullptr;
  Line line{test.sysp ? key_of_system_header(recorded_path(test.file)) : checksum(test.file),
            test.line};
  if (line.first == 0) return nullptr;
  if (!loops_.contains(line) && header_lines_.contains(line)) line = header_lines_.at(line);
  return loops_.contains(line) ? &loops_.at(line) : nullptr;
}

Evidence read_evidence(const std::string& path) {
  try {
    return Evidence(path);
  } catch (const Error& error) {
    fatal_error(UNKNOWN_LOCATION, "%s", error.what());
  }
}

}  // namespace tbda::plugin
