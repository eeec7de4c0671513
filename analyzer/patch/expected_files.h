// What the serial program writes to files, to hold a parallel one against.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analyzer/patch/expected_output.h"
#include "analyzer/patch/written_files.h"

namespace tbda::parallelize {

class ExpectedFiles {
 public:
  ExpectedFiles() = default;

  /// The files that two serial runs in a row both wrote, under names that differ at most in a
  /// timestamp. Text is compared as `ExpectedOutput` does, but whole if it has no chosen line, and
  /// other files in the bytes on which the runs agree. Of a log, the part that a run adds counts.
  ExpectedFiles(const WrittenFiles& first, const WrittenFiles& second, const LineChoice& lines);

  /// As in `ExpectedOutput`, for each file of text.
  void leave_out_what_varies(const WrittenFiles& written);
  void leave_out_thread_counts(const WrittenFiles& written, std::uint32_t threads);
  void measure_noise(const WrittenFiles& up, const WrittenFiles& down);
  std::vector<std::string> varying_lines() const;
  std::size_t noisy_words() const;
  bool has_line_with(std::string_view text) const;

  std::vector<std::string> compared() const;

  /// Those of them that each run writes under a new name.
  std::vector<std::string> dated() const;

  /// Those that are not, since the two runs disagree on their name or length.
  const std::vector<std::string>& varying() const { return varying_; }

  /// Of those that are compared, among others if their names are not known beforehand.
  FileStamps stamps(const std::string& command) const;

  /// Returns whether it has.
  bool drop_unless_equal(const std::string& path, const WrittenFiles& written);

  /// The first difference in words, or nothing.
  std::string difference(const WrittenFiles& written, const Tolerance& tolerance) const;

 private:
  struct File {
    std::string name;  // without its timestamp, if each run has another
    bool has_timestamp = false;
    bool is_appended_to = false;
    std::optional<ExpectedOutput> text = {};
    std::string first = {};  // unless it is text
    std::string second = {};

    /// Null unless the run wrote just one of this name.
    const WrittenFile* among(const WrittenFiles& written) const;
    std::optional<std::string_view> part_written(const WrittenFiles& written) const;
    std::string difference(const WrittenFiles& written, const Tolerance& tolerance) const;
  };

  std::map<std::string, File> files_;  // by their paths in the second run
  std::vector<std::string> varying_;
};

}  // namespace tbda::parallelize
