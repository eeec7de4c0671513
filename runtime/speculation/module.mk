# The runtime of speculative loops. It is an archive, so a program needs no TBDA to run.

SPECULATION_OBJECTS := $(call objects,runtime/speculation)

$(BUILD)/lib/libtbda-speculation.a: $(SPECULATION_OBJECTS)
	$(call step,AR)
	$(Q)rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/lib/tbda/speculation.specs: runtime/speculation/link.specs.in
	$(call step,SED)
	$(Q)sed 's/@THREAD_FUNCTIONS@/$(THREAD_FUNCTIONS:%=-u %)/' $< >$@

all: $(BUILD)/lib/libtbda-speculation.a $(BUILD)/lib/tbda/speculation.specs
