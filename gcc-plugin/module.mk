# tbda.so. It works with one version of GCC: the one that TARGET_GCC runs.

TARGET_GCC ?= gcc
PLUGIN := $(BUILD)/lib/tbda.so
PLUGIN_OBJECTS := $(call units,gcc-plugin gcc-plugin/*)
PLUGIN_HEADERS := $(shell $(TARGET_GCC) -print-file-name=plugin 2>/dev/null)/include

PLUGIN_FLAGS := -isystem $(PLUGIN_HEADERS) -fno-rtti

$(PLUGIN_OBJECTS): COMPONENT_FLAGS = $(PLUGIN_FLAGS)
$(PLUGIN_OBJECTS): $(BUILD)/obj/gcc-plugin/target

# Changes only when the target does, and so rebuilds the plugin for another GCC.
$(BUILD)/obj/gcc-plugin/target: FORCE
	@mkdir -p $(@D); echo '$(PLUGIN_HEADERS)' | cmp -s - $@ || echo '$(PLUGIN_HEADERS)' >$@

$(PLUGIN): $(PLUGIN_OBJECTS) $(FORMAT_OBJECTS)
	$(call step,LINK)
	$(Q)$(CXX) -shared $(LDFLAGS) $^ $(FORMAT_LIBS) -o $@

.PHONY: FORCE
all: $(PLUGIN)
