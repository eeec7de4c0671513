# `make bench` measures whole programs, and `make bench-engine` the engine alone. docs/testing.md
# has their options.

BENCH_OUTPUT := $(BUILD)/bench

$(BENCH_OUTPUT)/count-accesses: $(BUILD)/obj/bench/count_accesses.o $(FORMAT_OBJECTS)
	$(call step,LINK)
	$(Q)$(CXX) $(CXXFLAGS) $(LDFLAGS) $^ $(FORMAT_LIBS) -o $@

$(BENCH_OUTPUT)/engine: $(BUILD)/obj/bench/engine_benchmark.o $(ENGINE_OBJECTS) $(FORMAT_OBJECTS)
	$(call step,LINK)
	$(Q)$(CXX) $(CXXFLAGS) $(LDFLAGS) $^ $(FORMAT_LIBS) -lbenchmark -o $@

# The runtime with a stand-in for its engine.
$(BUILD)/obj/runtime/floor.o: $(BUILD)/obj/bench/floor_engine.o $(call units,runtime/races) \
  $(addprefix $(BUILD)/obj/runtime/engine/,decoder.o repetition/chunk.o avx2/xxh3.o time/timeline.o \
    $(addprefix shadow/,list_pool.o lookahead.o page.o pool.o readers.o shadow.o))
$(BENCH_OUTPUT)/floor/libtbda.so: $(BUILD)/obj/runtime/floor.o

.PHONY: bench bench-engine bench-schedules bench-speculation bench-tools

bench-tools: $(BENCH_OUTPUT)/count-accesses $(BENCH_OUTPUT)/floor/libtbda.so

bench: all bench-tools $(GCC_SOURCE)/unpacked
	$(Q)python3 -B bench/overhead.py --prefix $(BUILD) --zlib $(GCC_SOURCE)/zlib \
	  --only $(ONLY) --tables $(TABLES) $(BENCH_FLAGS)
	$(if $(ONLY)$(TABLES),,@$(MAKE) --no-print-directory bench-schedules)

bench-schedules: all
	$(Q)python3 -B bench/schedules.py --prefix $(BUILD)

bench-engine: $(BENCH_OUTPUT)/engine
	$(Q)$< --benchmark_filter='$(or $(ONLY),all)' $(BENCH_FLAGS)

bench-speculation: all
	@mkdir -p $(BENCH_OUTPUT)
	$(Q)$(BUILD)/bin/tbda cc --speculate gcc -O2 -I. bench/speculation.c -o $(BENCH_OUTPUT)/speculation
	$(Q)$(BENCH_OUTPUT)/speculation

# The loops of bench/feedback, built by `gcc -O3` without and with their profile.
FEEDBACK_BENCH := $(BENCH_OUTPUT)/feedback
FEEDBACK_BUILD := gcc -O3 -I. bench/feedback/main.c -lm

.PHONY: bench-feedback
bench-feedback: all
	@mkdir -p $(BENCH_OUTPUT)
	$(Q)$(BUILD)/bin/tbda cc $(FEEDBACK_BUILD) -o $(FEEDBACK_BENCH)
	$(Q)$(BUILD)/bin/tbda run -o $(FEEDBACK_BENCH).tbda -- $(FEEDBACK_BENCH) >/dev/null
	$(Q)$(FEEDBACK_BUILD) -o $(FEEDBACK_BENCH) && $(FEEDBACK_BENCH) 20000 >$(FEEDBACK_BENCH).txt
	$(Q)$(BUILD)/bin/tbda cc --use $(FEEDBACK_BENCH).tbda $(FEEDBACK_BUILD) -o $(FEEDBACK_BENCH)
	$(Q)$(FEEDBACK_BENCH) 20000 | paste $(FEEDBACK_BENCH).txt - | \
	  awk 'NR == 1 { print "loop      speedup" } { printf "%-8s %7.1fx\n", $$1, $$2 / $$4 }'
