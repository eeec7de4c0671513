#include "runtime/process/settings.h"

#include <sched.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <climits>
#include <cstdint>
#include <cstdlib>
#include <optional>

#include "runtime/abi/environment.h"
#include "runtime/format/file.h"
#include "runtime/process/warning.h"

namespace tbda::process {
namespace {

std::string variable(const char* name) {
  const char* value = secure_getenv(name);
  return value == nullptr ? "" : value;
}

template <class Number>
std::optional<Number> positive_number(std::string_view text) {
  Number number = 0;
  const char* end = std::from_chars(text.begin(), text.end(), number).ptr;
  return end == text.end() && number > 0 ? std::optional(number) : std::nullopt;
}

std::string first_line(const std::string& path) {
  if (access(path.c_str(), R_OK) != 0) return "";
  const std::string text = format::read_file(path);
  return text.substr(0, text.find('\n'));
}

/// The tightest limit on the process's control group and those above it, as containers and batch
/// systems set them.
std::size_t control_group_memory() {
  const std::string membership = first_line("/proc/self/cgroup");
  const std::string_view unified = "0::";
  std::size_t tightest = SIZE_MAX;
  std::string group = membership.starts_with(unified) ? membership.substr(unified.size()) : "";
  for (;; group.resize(group.rfind('/'))) {
    const std::string text = first_line("/sys/fs/cgroup" + group + "/memory.max");
    tightest = std::min(tightest, positive_number<std::size_t>(text).value_or(SIZE_MAX));
    if (!group.starts_with('/')) return tightest;
  }
}

unsigned local_ranks() {
  return positive_number<unsigned>(variable("OMPI_COMM_WORLD_LOCAL_SIZE")).value_or(1);
}

bool has_second_core() {
  const std::string text = variable(abi::second_core_variable);
  if (text == "0") return false;
  if (!text.empty() && text != "1") {
    warn(abi::second_core_variable + ("=" + text) + " is ignored; give 0 or 1");
  }
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof cores, &cores);
  return static_cast<unsigned>(CPU_COUNT(&cores)) >= 2 * local_ranks();
}

/// Half of what the process may use. The MPI ranks on one machine share its memory.
std::size_t default_memory_limit() {
  struct sysinfo machine {};
  sysinfo(&machine);
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  const std::size_t shared = std::min(machine.totalram * machine.mem_unit, control_group_memory());
  return std::min<std::size_t>(shared / local_ranks(), address_space.rlim_cur) / 2;
}

std::optional<std::uint32_t> number_setting(const char* name, const std::string& unit) {
  const std::string text = variable(name);
  const auto number = positive_number<std::uint32_t>(text);
  if (!number && !text.empty()) warn(name + ("=" + text) + " is ignored; give a number of " + unit);
  return number;
}

std::size_t memory_limit() {
  const auto mebibytes = number_setting(abi::memory_limit_variable, "MiB");
  return mebibytes ? std::size_t{*mebibytes} << 20 : default_memory_limit();
}

format::Selection selection() {
  format::Selection chosen;
  const std::string lines = variable(abi::only_variable) + '\n';
  for (std::size_t start = 0, end = 0; start < lines.size(); start = end + 1) {
    end = lines.find('\n', start);
    if (end > start) chosen.names.push_back(lines.substr(start, end - start));
  }
  chosen.period = number_setting(abi::sample_variable, "invocations").value_or(1);
  return chosen;
}

std::optional<double> budget() {
  const std::string text = variable(abi::budget_variable);
  const std::optional<unsigned> percent = positive_number<unsigned>(text);
  if (percent > 100U) return *percent / 100.0;
  if (!text.empty())
    warn(abi::budget_variable + ("=" + text) + " is ignored; give a whole number above 100");
  return std::nullopt;
}

}  // namespace

Settings read_settings() {
  Settings settings;
  settings.spool = variable(abi::trace_spool_variable);
  settings.is_tracing = !settings.spool.empty();
  if (!settings.is_tracing) settings.spool = variable(abi::profile_spool_variable);

  // The program may change its folder and its name before it ends.
  std::array<char, PATH_MAX> folder{};
  settings.prefix = getcwd(folder.data(), folder.size()) != nullptr ? folder.data() : ".";
  settings.prefix.append("/").append(program_invocation_short_name).append(".");
  settings.memory_limit = memory_limit();
  settings.has_second_core = !settings.is_tracing && has_second_core();
  settings.selection = selection();
  if (settings.selection.is_everything()) settings.budget = budget();
  settings.task_wait =
      number_setting(abi::task_wait_variable, "seconds").value_or(settings.task_wait);
  return settings;
}

}  // namespace tbda::process
