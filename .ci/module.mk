# `make check`, and the linters of .ci/run.

# A second make, on all cores unless the user chose a number. It reads the makefiles afresh, so it
# sees the packages that the first one installed.
AFRESH = --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

.PHONY: check check-torture lint lint-format lint-python lint-tidy

check:
	@.ci/install-packages build test
	@$(MAKE) $(AFRESH) test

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

# clang-tidy takes the compiler's place in a build tree of its own, and so gets each object's flags.
# The programs of the DejaGnu cases are left out: they are inputs, and odd on purpose.
lint-tidy:
	@$(MAKE) --no-print-directory TIDY=1 BUILD=$(BUILD)/tidy \
	  $(patsubst %.cpp,$(BUILD)/tidy/obj/%.o,$(filter-out testsuite/tbda.dg/%,$(call files,*.cpp)))

ifdef TIDY
TIDY_FLAGS = $(COMMON_FLAGS) $(COMPONENT_FLAGS) $(CPPFLAGS)

$(BUILD)/obj/%.o: %.cpp .clang-tidy
	$(call step,TIDY)
	$(Q)clang-tidy --quiet $< -- $(TIDY_FLAGS) -Wno-everything -fno-caret-diagnostics
	$(Q)$(CXX) $(TIDY_FLAGS) -MM -MP -MT $@ -MF $(@:.o=.d) $< && touch $@

# Cancels the rule that compiles.
$(BUILD)/obj/%.o: %.cpp
endif
