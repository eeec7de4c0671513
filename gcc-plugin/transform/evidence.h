// What a profile says of the loops of the source.
#pragma once

#include "gcc-plugin/compat/gcc.h"
#include "runtime/format/profile.h"

namespace tbda::plugin {

/// Summed over all contexts, template instances and loops on the same line.
struct LoopEvidence {
  std::uint64_t invocations = 0;
  std::uint64_t iterations = 0;
  std::uint64_t work = 0;  // with that of its callees
  // At most so many iterations depended on another through memory: by updates with one operator,
  // and otherwise.
  std::uint64_t updates = 0;
  std::uint64_t conflicts = 0;
  std::map<std::string, format::Interval> parameters;  // the values of its region's, by name
};

class Evidence {
 public:
  /// Throws `Error` unless the file is a profile.
  explicit Evidence(const std::string& path);

  /// Whether the profile is whole, and describes the file as it is now or not at all. Warns once
  /// if not.
  bool is_current(const char* file);

  /// Of all loops together.
  std::uint64_t iterations() const { return iterations_; }
  /// Of the whole run.
  std::uint64_t work() const { return work_; }

  /// Of the loop whose header holds that line. Null if the profile knows none.
  const LoopEvidence* find(const expanded_location& test);

 private:
  /// A file is known by its text, so that it may move.
  using Line = std::pair<std::uint64_t, std::uint32_t>;

  void add_loops(const format::Profile& profile);
  void add_conflicts(const format::Profile& profile);
  void add_parameters(const format::Profile& profile);
  std::uint64_t checksum(const char* file);

  std::string path_;
  bool is_partial_ = false;
  std::uint64_t iterations_ = 0;
  std::uint64_t work_ = 0;
  std::map<Line, LoopEvidence> loops_;  // by the line of the keyword
  std::map<Line, Line> header_lines_;   // from the further lines of a header to that
  std::set<std::uint64_t> known_texts_;
  std::set<std::string> known_names_;
  std::map<std::string, std::uint64_t> checksums_;
  std::set<std::string> reported_;
};

/// Ends the compilation unless the file is a profile.
Evidence read_evidence(const std::string& path);

}  // namespace tbda::plugin
