#include "analyzer/patch/backup.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <iomanip>
#include <map>
#include <set>
#include <sstream>

#include "analyzer/core/whereabouts.h"
#include "runtime/format/codec.h"

namespace tbda::parallelize {
namespace {

namespace fs = std::filesystem;

std::string record_of(const std::string& source) { return source + ".tbda-trial"; }

/// One more name for a source that has hard links, by which it gets them back after the trial.
fs::path spare_name_of(const std::string& source) {
  return fs::weakly_canonical(source) += ".tbda-link";
}

/// A rename, so that no name ever shows half a file. It brings in an edit made by another name.
void rejoin_hard_links(const std::string& source, std::string_view original) {
  const fs::path spare = spare_name_of(source);
  // Without a new time, the next build would keep the patched objects.
  if (utimensat(AT_FDCWD, spare.c_str(), nullptr, 0) == 0 &&
      format::text_of_file(source) == original)
    fs::rename(spare, fs::canonical(source));
}

/// Returns the path of the source.
std::string write_backup(const SourceText& source) {
  const std::string backup = backup_of(source.path());
  if (fs::exists(backup)) throw Error(backup + " shows that another --verify has begun");
  format::write_file(backup, source.bytes());
  fs::permissions(backup, fs::status(source.path()).permissions());
  if (has_hard_links(source.path())) {
    std::error_code refused;  // the working copy tells the user that the links are lost
    fs::create_hard_link(fs::canonical(source.path()), spare_name_of(source.path()), refused);
  }
  return source.path();
}

std::vector<Insertion> recorded_insertions(const std::string& source, std::size_t size) {
  std::istringstream in(format::text_of_file(record_of(source)).value_or(""));
  std::vector<Insertion> insertions;
  for (Insertion one;
       in >> one.offset >> one.closes >> one.extent >> one.replaced >> std::quoted(one.text);) {
    if (one.offset + one.replaced <= size && !one.text.empty()) insertions.push_back(one);
  }
  return insertions;
}

std::size_t occurrences(std::string_view text, std::string_view part) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find(part, at)) != text.npos; ++at) ++count;
  return count;
}

/// All of them or none: each must still be whole lines, which cannot be mistaken for the user's.
std::string without_insertions(const std::string& edited, const std::string& original,
                               const std::vector<Insertion>& insertions) {
  std::map<std::string, std::size_t> counts;
  for (const Insertion& one : insertions) ++counts['\n' + one.text];
  std::string text = '\n' + edited;
  for (const auto& [lines, count] : counts) {
    const bool is_whole_lines = lines.ends_with('\n') && lines[1] != '\n' && lines[1] != '\r';
    if (!is_whole_lines || occurrences('\n' + original, lines) > 0 ||
        occurrences(text, lines) != count) {
      return edited;
    }
    for (std::size_t at = 0; (at = text.find(lines)) != text.npos;) {
      text.replace(at, lines.size(), "\n");
    }
  }
  return text.substr(1);
}

bool may_hold_trial(std::string_view text, std::string_view original) {
  const auto has_more = [&](std::string_view mark) {
    return occurrences(text, mark) > occurrences(original, mark);
  };
  return has_more("tbda") || has_more("omp ");
}

}  // namespace

std::string backup_of(const std::string& source) { return source + ".tbda-original"; }

std::vector<std::string> sources_with_backup(const format::Profile& profile,
                                             const std::string& folder) {
  std::set<std::string_view> seen;
  std::set<std::string> all;
  for (const format::Function& function : profile.functions) {
    for (const format::SourceFile& file : function.files) {
      if (!file.is_system && seen.insert(file.path).second)
        all.insert(graph::locate(file, folder).path);
    }
  }
  std::vector<std::string> found;
  for (const std::string& source : all) {
    if (std::error_code error; fs::exists(backup_of(source), error)) found.push_back(source);
  }
  return found;
}

bool has_hard_links(const std::string& path) {
  std::error_code missing;
  return fs::hard_link_count(path, missing) > 1 && !missing;
}

bool replace_text(const std::string& path, std::string_view expected, std::string_view text) {
  std::error_code missing;
  const fs::perms permissions = fs::status(path, missing).permissions();
  format::OutputFile file(path);
  file.write(text);
  // As late as can be, since an editor takes no lock.
  if (format::text_of_file(path) != expected) return false;
  file.commit();
  fs::permissions(path, permissions);
  return true;
}

Backup::Backup(const SourceText& source) : Backup(write_backup(source)) {}

Backup::Backup(std::string source) : source_(std::move(source)), lock_(backup_of(source_)) {
  if (flock(lock_.descriptor(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw Error("another --verify is trying directives in " + source_ + "; wait for it to end");
  }
}

void Backup::record(const std::vector<Insertion>& insertions) const {
  std::ostringstream out;
  for (const Insertion& one : insertions) {
    out << one.offset << ' ' << one.closes << ' ' << one.extent << ' ' << one.replaced << ' '
        << std::quoted(one.text) << '\n';
  }
  format::write_file(record_of(source_), out.str());
}

Restoration Backup::restore() const {
  using enum Restoration::Outcome;
  const std::string backup = backup_of(source_);
  const std::string original = format::read_file(backup);
  const std::optional<std::string> found = format::text_of_file(source_);
  if (!found) {
    return {left_to_user, fmt::format("{} is gone; its text is in {}", source_, backup)};
  }
  const std::vector<Insertion> insertions = recorded_insertions(source_, original.size());
  const bool is_unedited = *found == SourceText(source_, original).patched(insertions);
  const std::string text =
      is_unedited ? original : without_insertions(*found, original, insertions);
  // Even the same text is written, as its new time makes the next build drop the patched objects.
  const bool needs_writing = text != *found || text == original;
  if (needs_writing && !replace_text(source_, *found, text)) return restore();
  rejoin_hard_links(source_, original);
  fs::remove(spare_name_of(source_));
  fs::remove(record_of(source_));
  if (may_hold_trial(text, original)) {
    return {left_to_user,
            fmt::format("{} is as it was last saved, and may hold lines of a trial; compare it "
                        "with the backup {}, and then remove that",
                        source_, backup)};
  }
  fs::remove(backup);
  if (text == original) return {as_before, fmt::format("{} is restored from {}", source_, backup)};
  return {edit_kept, fmt::format("{} keeps your edit and has no line of a trial, so {} is removed",
                                 source_, backup)};
}

}  // namespace tbda::parallelize
