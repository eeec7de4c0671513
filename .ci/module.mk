# `make check`, and the linters of .ci/run.

# A second make, on all cores unless the user chose a number. It reads the makefiles afresh, so it
# sees the packages that the first one installed.
AFRESH = --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

.PHONY: check check-firefox check-gcc-15 check-rescheduled check-static check-torture lint lint-format lint-includes lint-python lint-tidy

check:
	@.ci/install-packages build test
	@$(MAKE) $(AFRESH) bench-tools test

check-static:
	@.ci/install-packages build test
	@$(MAKE) $(AFRESH) test-static

check-rescheduled:
	@.ci/install-packages build test
	@$(MAKE) $(AFRESH) test-rescheduled

check-torture:
	@.ci/install-packages build test
	@$(MAKE) $(AFRESH) test-torture

# A short suite with the newest GCC that the plugin serves. Only the plugin is compiled again: the
# other objects are those of the usual build.
GCC_15_BUILD := $(BUILD)/gcc-15
GCC_15_FOLDER ?= $(abspath $(GCC_15_BUILD))/compiler
GCC_15_TESTS := $(addprefix tbda.dg/,cxx/strings control fortran proofs) \
  $(addprefix tbda.cli/,builds feedback footprints linking parallelize prefix_maps random_patches schedules speculation)

check-gcc-15:
	@.ci/install-packages build test
	@.ci/install-gcc-15 $(GCC_15_FOLDER)
	@$(MAKE) $(AFRESH) all
	@mkdir -p $(GCC_15_BUILD)/obj && ln -sfr $(addprefix $(BUILD)/obj/,analyzer polyhedral runtime) $(GCC_15_BUILD)/obj
	@$(MAKE) $(AFRESH) test BUILD=$(GCC_15_BUILD) TARGET_GCC=$(GCC_15_FOLDER)/bin/gcc CXXFLAGS=-O0 \
	  ONLY='$(or $(ONLY),$(GCC_15_TESTS))'

# The tests of the HTML report once more. Debian has no driver for Firefox, but conda-forge does.
GECKODRIVER_FOLDER ?= $(abspath $(BUILD))/geckodriver

check-firefox:
	@.ci/install-packages build test firefox
	@.ci/install-geckodriver $(GECKODRIVER_FOLDER)
	@TBDA_BROWSER=firefox PATH="$$PATH:$(GECKODRIVER_FOLDER)/bin" $(MAKE) $(AFRESH) test ONLY=tbda.cli/page

LINTERS := format python includes tidy

lint:
	@.ci/install-packages build test lint
	@$(MAKE) $(AFRESH) --keep-going --output-sync $(LINTERS:%=lint-%)

# $(call files,PATTERN): such files in all components.
files = $(sort $(shell find $(wildcard analyzer bench examples gcc-plugin polyhedral runtime testsuite) -name '$(1)'))

lint-format:
	$(Q)clang-format --dry-run --Werror $(foreach suffix,c cpp h,$(call files,*.$(suffix)))

lint-python:
	$(Q)$(if $(call files,*.py),mypy --strict --cache-dir=$(BUILD)/mypy $(call files,*.py))

# clang-tidy spends most of its time in the system's headers. So it too takes each folder as one
# unit, and the TIDY_TREES with all folders within them. Some folders hold programs of their own, and
# the programs of the DejaGnu cases are left out: they are inputs, and odd on purpose.
TIDY_TREES := analyzer polyhedral runtime/engine $(addprefix gcc-plugin/,analysis instrument transform)
TIDY_SOURCES := $(filter-out testsuite/tbda.dg/%,$(call files,*.cpp))
TIDY_PROGRAMS := $(filter bench/% testsuite/tbda.cli/programs/directives/%,$(TIDY_SOURCES))
TIDY_UNITS := $(TIDY_TREES) $(TIDY_PROGRAMS) \
  $(patsubst %/,%,$(sort $(dir $(filter-out $(TIDY_PROGRAMS) $(addsuffix /%,$(TIDY_TREES)),$(TIDY_SOURCES)))))

# $(call flags_of,PATH): what the linters compile it with.
flags_of = $(COMMON_FLAGS) $(if $(filter gcc-plugin%,$(1)),$(PLUGIN_FLAGS)) $(CPPFLAGS)

# In a folder's unit, one file may lean on the includes of another. So each is also parsed alone,
# after the first of these precompiled headers that it includes anyway.
COSTLY_HEADERS := gcc-plugin/compat/gcc.h analyzer/verdicts/verdicts.h polyhedral/isl/isl.h \
  analyzer/core/program.h runtime/format/profile.h
PRECOMPILED := $(BUILD)/obj/precompiled
ALONE_SOURCES := $(call sources,$(patsubst $(BUILD)/obj/%.unit.o,%,$(filter %.unit.o, \
  $(PLUGIN_OBJECTS) $(ANALYZER_OBJECTS) $(ENGINE_OBJECTS) $(UNIT_OBJECTS))))

lint-includes: $(addprefix alone/,$(filter $(addsuffix %,$(or $(ONLY),$(ALONE_SOURCES))),$(ALONE_SOURCES)))

.SECONDARY: $(COSTLY_HEADERS:%=$(PRECOMPILED)/%.gch)
$(PRECOMPILED)/%.gch: %
	$(call step,PCH)
	$(Q)echo '#include <$<>' >$(@:.gch=)
	$(Q)$(CXX) $(call flags_of,$<) -MMD -MP -MT $@ -MF $@.d -x c++-header $(@:.gch=) -o $@

alone/%: FORCE $(COSTLY_HEADERS:%=$(PRECOMPILED)/%.gch)
	$(if $(V),,@printf '  %-5s %s\n' ALONE $*)
	$(Q).ci/parse-alone $* $(PRECOMPILED) '$(COSTLY_HEADERS)' $(CXX) $(call flags_of,$*)

lint-tidy: $(addprefix tidy/,$(filter $(addsuffix %,$(or $(ONLY),$(TIDY_UNITS))),$(TIDY_UNITS)))

tidy/%: FORCE
	$(if $(V),,@printf '  %-5s %s\n' TIDY $*)
	@mkdir -p $(BUILD)/tidy/$*
	@printf '#include "%s"  // NOLINT(bugprone-suspicious-include)\n' \
	  $(or $(filter $(addsuffix /%,$(filter $*,$(TIDY_TREES))),$(TIDY_SOURCES)),$(call sources,$*),$*) \
	  >$(BUILD)/tidy/$*/unit.cpp
	$(Q)clang-tidy --quiet --config-file=.clang-tidy $(BUILD)/tidy/$*/unit.cpp -- $(call flags_of,$*) \
	  -Wno-everything -fno-caret-diagnostics
