// What `-fplugin-arg-tbda-…` asks for.
#pragma once

#include "gcc-plugin/compat/gcc.h"
#include "gcc-plugin/instrument/instrument.h"

namespace tbda::plugin {

struct Arguments {
  Options instrumentation;
  bool speculates = false;
  std::string profile;    // to be used in place of instrumenting
  double drop_below = 0;  // the probability below which its edges are dropped without a test
  bool uses_threads = false;
  bool reschedules_all = false;  // whatever a profile or the cost model would say
};

/// Ends the compilation on a bad one.
Arguments parse_arguments(const plugin_name_args& plugin);

}  // namespace tbda::plugin
