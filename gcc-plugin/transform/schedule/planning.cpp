#include "gcc-plugin/transform/schedule/planning.h"

#include <dlfcn.h>

#include "runtime/format/file.h"

namespace tbda::plugin::schedule {
namespace {

std::string planner_path() {
  Dl_info own{};
  dladdr(reinterpret_cast<void*>(&planner_path), &own);
  return std::filesystem::path(own.dli_fname).replace_filename("planner");
}

}  // namespace

format::nest::Plan ask_planner(const format::nest::Request& request) {
  std::string path = planner_path();
  const std::array<char*, 2> words{path.data(), nullptr};
  const std::unique_ptr<pex_obj, void (*)(pex_obj*)> process(
      pex_init(PEX_USE_PIPES, "tbda", nullptr), pex_free);
  FILE* input = pex_input_pipe(process.get(), 1);
  int error = 0;
  if (input == nullptr ||
      pex_run(process.get(), 0, words[0], words.data(), nullptr, nullptr, &error) != nullptr)
    fatal_error(UNKNOWN_LOCATION, "cannot run %qs: %s", path.c_str(),
                xstrerror(input == nullptr ? errno : error));
  // It reads all before it writes.
  const std::string bytes = encode(request);
  fwrite(bytes.data(), 1, bytes.size(), input);
  fclose(input);
  try {
    const int output = fileno(pex_read_output(process.get(), 1));
    return format::nest::decode_plan(format::read_file("/dev/fd/" + std::to_string(output)));
  } catch (const Error&) {
    return {"the planner has crashed"};
  }
}

}  // namespace tbda::plugin::schedule
