# `make bench` measures whole programs, and `make bench-engine` the engine alone. docs/testing.md
# has their options.

BENCH_OUTPUT := $(BUILD)/bench

$(BENCH_OUTPUT)/count-accesses: $(BUILD)/obj/bench/count_accesses.o $(FORMAT_OBJECTS)
	$(call step,LINK)
	$(Q)$(CXX) $(CXXFLAGS) $(LDFLAGS) $^ $(FORMAT_LIBS) -o $@

$(BENCH_OUTPUT)/engine: $(BUILD)/obj/bench/engine_benchmark.o $(ENGINE_OBJECTS) $(FORMAT_OBJECTS)
	$(call step,LINK)
	$(Q)$(CXX) $(CXXFLAGS) $(LDFLAGS) $^ $(FORMAT_LIBS) -lbenchmark -o $@

.PHONY: bench bench-engine bench-speculation

bench: all $(BENCH_OUTPUT)/count-accesses $(GCC_SOURCE)/unpacked
	$(Q)python3 -B bench/overhead.py --prefix $(BUILD) --zlib $(GCC_SOURCE)/zlib \
	  --only $(ONLY) --tables $(TABLES) $(BENCH_FLAGS)

bench-engine: $(BENCH_OUTPUT)/engine
	$(Q)$< --benchmark_filter='$(or $(ONLY),all)' $(BENCH_FLAGS)

bench-speculation: all
	@mkdir -p $(BENCH_OUTPUT)
	$(Q)$(BUILD)/bin/tbda cc --speculate gcc -O2 -I. bench/speculation.c -o $(BENCH_OUTPUT)/speculation
	$(Q)$(BENCH_OUTPUT)/speculation
