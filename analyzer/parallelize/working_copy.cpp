#include "analyzer/parallelize/working_copy.h"

#include <filesystem>

#include "runtime/format/file.h"

namespace tbda::parallelize {
namespace {

namespace fs = std::filesystem;

std::string backup_of(const SourceText& source) { return source.path() + ".tbda-original"; }

void write_like(const SourceText& source, const std::string& path, std::string_view bytes) {
  const fs::perms permissions = fs::status(source.path()).permissions();
  format::write_file(path, bytes);
  fs::permissions(path, permissions);
}

}  // namespace

void apply(const Edits& edits) {
  for (const auto& [source, insertions] : insertions_of(edits)) {
    write_like(*source, source->path(), source->patched(insertions));
  }
}

WorkingCopy::WorkingCopy(const Edits& edits) : WorkingCopy() {
  for (const auto& [source, insertions] : insertions_of(edits)) {
    if (fs::exists(backup_of(*source))) {
      throw Error(backup_of(*source) +
                  " is left from a --verify that was killed; move it back or remove it");
    }
  }
  for (const auto& [source, insertions] : insertions_of(edits)) {
    write_like(*source, backup_of(*source), source->bytes());
    sources_.push_back(source);
  }
}

void WorkingCopy::set(const Edits& edits) const {
  auto by_file = insertions_of(edits);
  for (const SourceText* source : sources_) {
    write_like(*source, source->path(), source->patched(by_file[source]));
  }
}

WorkingCopy::~WorkingCopy() {
  for (const SourceText* source : sources_) {
    // If this fails the backup stays. The new time makes the next build drop the patched objects.
    std::error_code ignored;
    fs::rename(backup_of(*source), source->path(), ignored);
    fs::last_write_time(source->path(), fs::file_time_type::clock::now(), ignored);
  }
}

}  // namespace tbda::parallelize
