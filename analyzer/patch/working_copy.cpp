#include "analyzer/patch/working_copy.h"

#include "runtime/format/codec.h"

namespace tbda::parallelize {
namespace {

[[noreturn]] void stop_for_edit(const std::string& path) {
  throw Error(path + " was edited meanwhile, and the edit is kept; build and run it again");
}

void check_as_planned(const Edits& edits) {
  for (const auto& [source, insertions] : insertions_of(edits)) {
    if (format::text_of_file(source->path()) != source->bytes()) stop_for_edit(source->path());
  }
}

void say_if_links_are_lost(const std::string& path, bool had_links, const Progress& say) {
  if (had_links && !has_hard_links(path))
    say(path + " is a new file now; its former hard links keep the old text");
}

}  // namespace

void apply(const Edits& edits, const Progress& say) {
  check_as_planned(edits);
  for (const auto& [source, insertions] : insertions_of(edits)) {
    const bool had_links = has_hard_links(source->path());
    if (!replace_text(source->path(), source->bytes(), source->patched(insertions))) {
      stop_for_edit(source->path());
    }
    say_if_links_are_lost(source->path(), had_links, say);
  }
}

void recover_sources(const format::Profile& profile, const std::string& folder,
                     const Progress& say) {
  bool needs_user = false;
  for (const std::string& source : sources_with_backup(profile, folder)) {
    const Restoration restoration = Backup(source).restore();
    say("an earlier --verify did not finish: " + restoration.sentence);
    needs_user |= restoration.outcome == Restoration::Outcome::left_to_user;
  }
  if (needs_user) throw Error("no patch is made while such a backup is left");
}

WorkingCopy::WorkingCopy(const Edits& edits, Progress say) : WorkingCopy(std::move(say)) {
  check_as_planned(edits);
  for (const auto& [source, insertions] : insertions_of(edits)) files_.emplace_back(*source);
}

void WorkingCopy::File::replace(std::string next) {
  if (!replace_text(source.path(), text, next)) stop_for_edit(source.path());
  text = std::move(next);
}

void WorkingCopy::set(const Edits& edits) {
  auto by_file = insertions_of(edits);
  for (File& file : files_) {
    // By way of the original, so that the record fits the file whenever tbda is killed.
    file.replace(std::string(file.source.bytes()));
    file.backup.record(by_file[&file.source]);
    file.replace(file.source.patched(by_file[&file.source]));
  }
}

void WorkingCopy::check_unedited() const {
  for (const File& file : files_) {
    if (format::text_of_file(file.source.path()) != file.text) stop_for_edit(file.source.path());
  }
}

WorkingCopy::~WorkingCopy() {
  for (const File& file : files_) {
    try {
      const Restoration restoration = file.backup.restore();
      if (restoration.outcome == Restoration::Outcome::left_to_user) say_(restoration.sentence);
      say_if_links_are_lost(file.source.path(), file.had_links, say_);
    } catch (const std::exception& failure) {
      say_(failure.what() + ("; the original is in " + backup_of(file.source.path())));
    }
  }
}

}  // namespace tbda::parallelize
