# `make fuzz` runs libFuzzer on the readers, in a build tree of its own with Clang's sanitizers.

FUZZ_SECONDS ?= 60
FUZZ_FLAGS := -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all

.PHONY: fuzz

fuzz:
	@.ci/install-packages build fuzz
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/fuzz CXX=clang++ CXXFLAGS='$(FUZZ_FLAGS)' $(BUILD)/fuzz/fuzzer
	$(Q)mkdir -p $(BUILD)/fuzz/corpus && $(BUILD)/fuzz/fuzzer -max_total_time=$(FUZZ_SECONDS) -timeout=5 \
	  -rss_limit_mb=1024 -artifact_prefix=$(BUILD)/fuzz/ $(BUILD)/fuzz/corpus/

$(BUILD)/fuzzer: $(call objects,testsuite/fuzz) $(FORMAT_OBJECTS) $(ENGINE_OBJECTS)
	$(call step,LINK)
	$(Q)$(CXX) $(CXXFLAGS) $(LDFLAGS) $^ $(FORMAT_LIBS) -o $@
