# tbda.so, which loads the passes. It works with one version of GCC: the one that TARGET_GCC runs.

TARGET_GCC ?= gcc
PLUGIN := $(BUILD)/lib/tbda.so
PASSES := $(BUILD)/lib/tbda/passes.so
LOADER_OBJECTS := $(call units,gcc-plugin/loader)
PLUGIN_OBJECTS := $(call units,gcc-plugin gcc-plugin/* gcc-plugin/*/*)
PLUGIN_HEADERS := $(shell $(TARGET_GCC) -print-file-name=plugin 2>/dev/null)/include

# $(call target_tool,NAME): a command that prints the path of that compiler's g++, gcc-ar and so on.
# The compiler names itself, since TARGET_GCC may be a wrapper or a link that later leads elsewhere.
target_tool = $(TARGET_GCC) -v 2>&1 | sed -n 's/^COLLECT_GCC=//p' | xargs -d'\n' which | \
  xargs -d'\n' realpath | sed 's/gcc\([^/]*\)$$/$(1)\1/'

PLUGIN_FLAGS := -isystem $(PLUGIN_HEADERS) -fno-rtti

$(PLUGIN_OBJECTS): COMPONENT_FLAGS = $(PLUGIN_FLAGS)
$(PLUGIN_OBJECTS): $(BUILD)/obj/gcc-plugin/target

# Changes only when the target does, and so rebuilds the plugin for another GCC.
$(BUILD)/obj/gcc-plugin/target: FORCE
	@mkdir -p $(@D); echo '$(PLUGIN_HEADERS)' | cmp -s - $@ || echo '$(PLUGIN_HEADERS)' >$@

$(PASSES): $(filter-out $(LOADER_OBJECTS),$(PLUGIN_OBJECTS)) $(FORMAT_OBJECTS)
	$(call step,LINK)
	$(Q)$(CXX) -shared $(LDFLAGS) $^ $(FORMAT_LIBS) -liberty -Wl,--exclude-libs,libiberty.a -o $@

# ccache knows a plugin by its bytes, so the loader's must change with those of what it runs.
$(PLUGIN): $(LOADER_OBJECTS) $(PASSES) $(BUILD)/lib/tbda/planner
	$(call step,LINK)
	$(Q)$(CXX) -shared $(LDFLAGS) $(LOADER_OBJECTS) -o $@ \
	  -Wl,-soname,$(@F),-z,defs,--build-id=0x$$(cat $^ | sha1sum | cut -c-40)

.PHONY: FORCE
all: $(PLUGIN)
