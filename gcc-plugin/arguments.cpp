#include "gcc-plugin/arguments.h"

#include <charconv>

namespace tbda::plugin {
namespace {

double parse_probability(const char* plugin, const char* text) {
  const char* end = text + strlen(text);
  double value = -1;
  if (std::from_chars(text, end, value).ptr != end || !(value >= 0 && value <= 1)) {
    fatal_error(UNKNOWN_LOCATION,
                "%<-fplugin-arg-%s-drop-below%> takes a number from 0 to 1, not %qs", plugin, text);
  }
  return value;
}

}  // namespace

Arguments parse_arguments(const plugin_name_args& plugin) {
  Arguments arguments;
  for (const auto& [name, value] : std::span(plugin.argv, plugin.argc)) {
    const std::string_view key = name;
    if (key == "speculate" && value == nullptr) {
      arguments.speculates = true;
    } else if (key == "per-access" && value == nullptr) {
      arguments.instrumentation.per_access = true;
    } else if (key == "threads" && value == nullptr) {
      arguments.uses_threads = true;
    } else if (key == "reschedule-all" && value == nullptr) {
      arguments.reschedules_all = true;
    } else if (key == "use" && value != nullptr && *value != '\0') {
      arguments.profile = value;
    } else if (key == "version" && value != nullptr) {
      // It only makes the command differ for ccache when the profile does.
    } else if (key == "drop-below" && value != nullptr) {
      arguments.drop_below = parse_probability(plugin.base_name, value);
    } else {
      fatal_error(
          UNKNOWN_LOCATION,
          "unknown argument %<-fplugin-arg-%s-%s%>; the plugin takes only %<per-access%>, "
          "%<speculate%>, %<use=PROFILE%>, %<version=TEXT%>, %<threads%>, %<reschedule-all%> and "
          "%<drop-below=PROBABILITY%>",
          plugin.base_name, name);
    }
  }
  if (arguments.drop_below > 0 && arguments.profile.empty()) {
    fatal_error(UNKNOWN_LOCATION, "%<-fplugin-arg-%s-drop-below%> needs %<-fplugin-arg-%s-use%>",
                plugin.base_name, plugin.base_name);
  }
  if (arguments.uses_threads && arguments.profile.empty() && !arguments.reschedules_all) {
    fatal_error(UNKNOWN_LOCATION, "%<-fplugin-arg-%s-threads%> needs %<-fplugin-arg-%s-use%>",
                plugin.base_name, plugin.base_name);
  }
  return arguments;
}

}  // namespace tbda::plugin
