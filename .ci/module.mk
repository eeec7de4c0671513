# `make check`, and the linters of .ci/run.

# A second make, on all cores unless the user chose a number. It reads the makefiles afresh, so it
# sees the packages that the first one installed.
AFRESH = --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

.PHONY: check check-static check-torture lint lint-format lint-python lint-tidy

check:
	@.ci/install-packages build test
	@$(MAKE) $(AFRESH) test

check-static:
	@.ci/install-packages build test
	@$(MAKE) $(AFRESH) test-static

check-torture:
	@.ci/install-packages build test
	@$(MAKE) $(AFRESH) test-torture

lint:
	@.ci/install-packages build test lint
	@$(MAKE) $(AFRESH) --keep-going --output-sync lint-format lint-python lint-tidy

# $(call files,PATTERN): such files in all components.
files = $(sort $(shell find $(wildcard analyzer bench examples gcc-plugin polyhedral runtime testsuite) -name '$(1)'))

lint-format:
	$(Q)clang-format --dry-run --Werror $(foreach suffix,c cpp h,$(call files,*.$(suffix)))

lint-python:
	$(Q)$(if $(call files,*.py),mypy --strict --cache-dir=$(BUILD)/mypy $(call files,*.py))

# clang-tidy too takes each folder as one unit. The benchmarks are programs of their own, and the
# programs of the DejaGnu cases are left out: they are inputs, and odd on purpose.
TIDY_SOURCES := $(filter-out testsuite/tbda.dg/%,$(call files,*.cpp))
TIDY_UNITS := $(filter bench/%,$(TIDY_SOURCES)) \
  $(patsubst %/,%,$(sort $(dir $(filter-out bench/%,$(TIDY_SOURCES)))))

lint-tidy: $(addprefix tidy/,$(filter $(addsuffix %,$(or $(ONLY),$(TIDY_UNITS))),$(TIDY_UNITS)))

tidy/%: FORCE
	$(if $(V),,@printf '  %-5s %s\n' TIDY $*)
	@mkdir -p $(BUILD)/tidy/$*
	@printf '#include "%s"  // NOLINT(bugprone-suspicious-include)\n' \
	  $(or $(call sources,$*),$*) >$(BUILD)/tidy/$*/unit.cpp
	$(Q)clang-tidy --quiet --config-file=.clang-tidy $(BUILD)/tidy/$*/unit.cpp -- $(COMMON_FLAGS) \
	  $(if $(filter gcc-plugin%,$*),$(PLUGIN_FLAGS)) $(CPPFLAGS) \
	  -Wno-everything -fno-caret-diagnostics
