# `make test`. Each case and each shard of the unit tests is a target that leaves a summary in
# DejaGnu's form, so `make -j` spreads them over the cores. ONLY picks them by the start of a path.

TEST_OUTPUT := $(BUILD)/test
TEST_COMPILERS := $(TEST_OUTPUT)/compilers
TEST_ENVIRONMENT := PATH="$(abspath $(BUILD)/bin):$(abspath $(TEST_COMPILERS)):$$PATH" \
  TESTSUITE="$(CURDIR)/testsuite"

# The tests say cc, gcc, g++ and gfortran, and mean those that the plugin is for.
$(TEST_COMPILERS): $(BUILD)/obj/gcc-plugin/target
	$(Q)rm -rf $@ && mkdir -p $@
	$(Q)$(foreach name,gcc g++ gfortran,ln -s "$$($(call target_tool,$(name)))" $@/$(name);)
	$(Q)ln -s gcc $@/cc

UNIT_TESTS := $(BUILD)/obj/testsuite/unit-tests
UNIT_OBJECTS := $(call units,testsuite/unit testsuite/reference testsuite/generator) $(BUILD)/obj/testsuite/fuzz/readers.o
UNIT_SHARDS := 0 1

# GoogleTest's macros take long to optimise, and the time of a test is spent elsewhere.
$(call units,testsuite/unit): override CXXFLAGS += -O0

$(UNIT_TESTS): $(UNIT_OBJECTS) $(ANALYZER_OBJECTS) $(FORMAT_OBJECTS) $(ENGINE_OBJECTS)
	$(call step,LINK)
	$(Q)$(CXX) $(CXXFLAGS) $(LDFLAGS) $^ $(ANALYZER_LIBS) -lgmock -lgtest_main -lgtest -o $@

# GCC's own tests fall into parts by the hashes of their names. `make test` runs a few parts.
TORTURE_PARTS := $(shell seq 0 23)
TORTURE_SAMPLE := 0 1

TEST_CASES := $(addprefix unit/,$(UNIT_SHARDS)) $(addprefix torture/,$(TORTURE_SAMPLE)) rescheduled/0 \
  $(patsubst testsuite/%,%,$(sort $(wildcard \
  testsuite/tbda.cli/*.sh $(addprefix testsuite/tbda.dg/*/*.,c cpp f f90))))
TEST_SUMMARIES := $(patsubst %,$(TEST_OUTPUT)/%/tbda.sum, \
  $(filter $(addsuffix %,$(or $(ONLY:testsuite/%=%),tbda unit torture rescheduled)),$(TEST_CASES)))

.PHONY: test test-torture

test: $(TEST_SUMMARIES)
	$(if $^,,$(error no test's path starts with $(ONLY)))
	@awk -f testsuite/lib/summary.awk $^

test-torture: $(TORTURE_PARTS:%=$(TEST_OUTPUT)/torture/%/tbda.sum)
	@awk -f testsuite/torture/share.awk $^; enough=$$?; \
	  awk -f testsuite/lib/summary.awk $^ && exit $$enough

# TSVC and GRAPHITE's tests, under `tbda compare --check`.
STATIC_PARTS := 0 1 2 3

.PHONY: test-static
test-static: $(STATIC_PARTS:%=$(TEST_OUTPUT)/gcc-loops/%/tbda.sum)
	@awk -f testsuite/lib/summary.awk $^ && cat $(TEST_OUTPUT)/gcc-loops/0/totals.txt

# The same, and the torture tests, with each nest rescheduled that can be. A share runs in `make check`.
.PHONY: test-rescheduled
test-rescheduled: $(TORTURE_PARTS:%=$(TEST_OUTPUT)/rescheduled/%/tbda.sum)
	@awk -f testsuite/lib/summary.awk $^

# Those tests, and zlib for the benchmarks, come from Debian's package of GCC's source.
GCC_ARCHIVE ?= $(wildcard /usr/src/gcc-12/gcc-12*.tar.xz)
GCC_SOURCE := $(BUILD)/gcc-source
GCC_SOURCE_PATHS := zlib $(addprefix gcc/testsuite/,gcc.c-torture/execute g++.dg/torture \
  g++.dg/eh gfortran.fortran-torture/execute gcc.dg/tg-tests.h gcc.dg/tree-ssa/pr91680.c \
  gcc.dg/graphite gcc.dg/tree-ssa/vrp66.c gcc.dg/vect/tsvc)

$(GCC_SOURCE)/unpacked: testsuite/module.mk
	$(if $(GCC_ARCHIVE),,$(error install gcc-12-source, or name GCC's release with GCC_ARCHIVE=FILE))
	$(call step,UNTAR)
	$(Q)tar -xf $(GCC_ARCHIVE) -C $(@D) --strip-components=1 --wildcards \
	  --no-wildcards-match-slash $(GCC_SOURCE_PATHS:%='*/%') && touch $@

# A runner's failure must not stop the others: summary.awk judges its exit status.
run_test = $(Q)rm -rf $(@D) && mkdir -p $(@D) && cd $(@D) && \
  $(TEST_ENVIRONMENT) $(1) >runner.log 2>&1 </dev/null; echo "EXIT: $$?" >>$(abspath $@)

$(TEST_OUTPUT)/unit/%/tbda.sum: $(UNIT_TESTS) $(TEST_COMPILERS) all
	$(call step,TEST)
	$(call run_test,TEST_TMPDIR="$$PWD/" GTEST_SHARD_INDEX=$* \
	  GTEST_TOTAL_SHARDS=$(words $(UNIT_SHARDS)) $(abspath $<))
	$(Q)awk -f testsuite/lib/googletest.awk $(@D)/runner.log $@ >$@.new && mv $@.new $@

$(TEST_OUTPUT)/torture/%/tbda.sum: $(GCC_SOURCE)/unpacked $(TEST_COMPILERS) all
	$(call step,TEST)
	$(call run_test,python3 $(CURDIR)/testsuite/torture/run.py \
	  $(abspath $(GCC_SOURCE))/gcc/testsuite --part $* $(words $(TORTURE_PARTS)) $(TORTURE_FLAGS))

$(TEST_OUTPUT)/gcc-loops/%/tbda.sum: $(GCC_SOURCE)/unpacked $(TEST_COMPILERS) all
	$(call step,TEST)
	$(call run_test,python3 -B $(CURDIR)/testsuite/torture/static.py \
	  $(abspath $(GCC_SOURCE))/gcc/testsuite --part $* $(words $(STATIC_PARTS)))

$(TEST_OUTPUT)/rescheduled/%/tbda.sum: $(GCC_SOURCE)/unpacked $(TEST_COMPILERS) all
	$(call step,TEST)
	$(call run_test,python3 -B $(CURDIR)/testsuite/torture/rescheduled.py \
	  $(abspath $(GCC_SOURCE))/gcc/testsuite --part $* $(words $(TORTURE_PARTS)))

$(TEST_OUTPUT)/%/tbda.sum: testsuite/% $(TEST_COMPILERS) all
	$(call step,TEST)
	$(call run_test,DEJAGNU=/dev/null runtest --tool tbda --srcdir $(CURDIR)/testsuite \
	  CASE=$(abspath $<) $(if $(filter %.sh,$<),cli.exp,dg.exp))

# The plugin once more, for the oldest GCC that it serves.
$(TEST_OUTPUT)/tbda.cli/compilers.sh/tbda.sum: $(BUILD)/gcc-11/lib/tbda.so
$(BUILD)/gcc-11/lib/tbda.so: $(FORMAT_OBJECTS) FORCE
	@$(MAKE) --no-print-directory $@ BUILD=$(BUILD)/gcc-11 TARGET_GCC=gcc-11 CXXFLAGS=-O0 \
	  FORMAT_OBJECTS='$(FORMAT_OBJECTS)'

# Records the files of the current formats, from a folder whose name says nothing of the machine.
FIXTURES := $(CURDIR)/testsuite/fixtures/v1

.PHONY: fixtures
fixtures: all
	$(Q)export $(TEST_ENVIRONMENT) && cd "$$(mktemp -d)" && trap 'rm -r "$$PWD"' EXIT && \
	  cp $(dir $(FIXTURES))sample.c . && tbda cc gcc sample.c -o sample && \
	  objcopy --dump-section .tbda.notes=$(FIXTURES).notes sample && \
	  tbda run --trace $(FIXTURES).trace -o $(FIXTURES).tbda ./sample

include testsuite/fuzz/module.mk
