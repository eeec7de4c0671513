# One non-recursive build. Each component's module.mk names its sources, flags and products.
# build/ has the layout of an installed prefix, with objects under build/obj.

BUILD ?= build
CXXFLAGS ?= -O2

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SUFFIXES:
.SECONDEXPANSION:

# $(call sources,FOLDER...) and $(call objects,FOLDER...): the C++ files directly in the folders.
sources = $(sort $(wildcard $(addsuffix /*.cpp,$(1))))
objects = $(patsubst %.cpp,$(BUILD)/obj/%.o,$(call sources,$(1)))

# Headers take most of a compile, so $(call units,FOLDER...) has one object for each folder, and no
# two files of a folder may define the same name. SEPARATE=1 makes a rebuild after an edit quicker.
folders = $(patsubst %/,%,$(sort $(dir $(call sources,$(1)))))
units = $(if $(SEPARATE),$(call objects,$(1)),$(patsubst %,$(BUILD)/obj/%.unit.o,$(call folders,$(1))))

# Everything is position-independent and hidden, since the format objects also go into the plugin
# and the runtime. A component adds to COMPONENT_FLAGS for its own objects.
WARNINGS := -Wall -Wextra -Wshadow $(if $(WERROR),-Werror)
COMMON_FLAGS := -std=c++20 -I. -fPIC -fvisibility=hidden -fvisibility-inlines-hidden $(WARNINGS)

# Quiet unless V=1. $(call step,VERB) opens a recipe.
Q := $(if $(V),,@)
step = @mkdir -p $(@D)$(if $(V),,; printf '  %-5s %s\n' $(1) $@)

COMPILE = $(CXX) $(COMMON_FLAGS) $(COMPONENT_FLAGS) $(CPPFLAGS) $(CXXFLAGS) -MMD -MP -c -o $@

$(BUILD)/obj/%.o: %.cpp
	$(call step,CXX)
	$(Q)$(COMPILE) $<

$(BUILD)/obj/%.unit.o: $$(call sources,$$*)
	$(call step,CXX)
	$(Q)printf '#include "%s"\n' $(call sources,$*) >$(@:.o=.cpp)
	$(Q)$(COMPILE) -Wno-subobject-linkage $(@:.o=.cpp)

FORMAT_OBJECTS := $(call objects,runtime/format)
FORMAT_LIBS := -lzstd
ENGINE_OBJECTS := $(call units,runtime/engine runtime/engine/* runtime/races)
ifeq ($(findstring x86_64,$(shell $(CXX) -dumpmachine)),x86_64)
$(BUILD)/obj/runtime/engine/avx2%o: COMPONENT_FLAGS = -mavx2
endif

.PHONY: all clean
all:

clean:
	rm -rf $(BUILD)

include $(wildcard $(addsuffix /module.mk,gcc-plugin runtime runtime/speculation runtime/threads polyhedral analyzer packaging testsuite bench examples .ci))
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
