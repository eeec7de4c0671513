// A source file's bytes, and what a patch inserts into them.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace tbda::parallelize {

struct Insertion {
  std::size_t offset = 0;
  std::string text;
  bool closes = false;       // it belongs to what ends there, and so precedes others at its offset
  std::size_t extent = 0;    // the length of that; what closes a shorter one comes first
  std::size_t replaced = 0;  // the bytes of its line that it takes the place of

  bool operator==(const Insertion&) const = default;
};

/// A line that a patch adds or removes, or that follows added ones.
struct PatchLine {
  char mark = ' ';           // as in a diff
  std::uint32_t number = 0;  // of the old line that it is, or stands before
  std::string text;
};

class SourceText {
 public:
  SourceText(std::string path, std::string bytes);

  const std::string& path() const { return path_; }
  std::string_view bytes() const { return bytes_; }

  /// Lines and columns count from 1, and columns in bytes. Past the end it gives the end.
  std::size_t offset_of(std::uint32_t line, std::uint32_t column = 1) const;
  std::uint32_t line_at(std::size_t offset) const;

  /// Without its end.
  std::string_view line(std::uint32_t number) const;

  /// The blanks that start the line of the offset.
  std::string indent_at(std::size_t offset) const;

  /// Whole lines that go in front of what starts at the offset, splitting its line if need be.
  Insertion lines_before(std::size_t offset, const std::vector<std::string>& lines) const;

  /// The same, behind what ends at the offset.
  Insertion lines_after(std::size_t offset, const std::vector<std::string>& lines) const;

  /// Insertions at one offset keep their order, apart from those that close.
  std::string patched(std::vector<Insertion> insertions) const;

  /// The lines of the diff without its context.
  std::vector<PatchLine> changed_lines(const std::vector<Insertion>& insertions) const;

  /// A unified diff for `patch -p1` and `git apply`, in which the file is called `name`.
  void write_diff(std::string_view name, const std::vector<Insertion>& insertions,
                  std::ostream& out) const;

 private:
  std::map<std::uint32_t, std::vector<Insertion>> by_lines(const std::vector<Insertion>& all) const;
  std::string joined(const std::vector<std::string>& lines) const;
  std::string_view whole_line(std::uint32_t number) const;

  std::string path_;
  std::string bytes_;
  std::vector<std::size_t> line_starts_;
  std::string newline_;
};

}  // namespace tbda::parallelize
