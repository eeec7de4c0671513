# The runtime of `tbda cc --use --threads`. It is an archive, so a program needs no TBDA to run.

THREADS_OBJECTS := $(call objects,runtime/threads)

$(THREADS_OBJECTS): COMPONENT_FLAGS = -fno-exceptions

$(BUILD)/lib/libtbda-threads.a: $(THREADS_OBJECTS)
	$(call step,AR)
	$(Q)rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/lib/tbda/threads.specs: runtime/threads/link.specs.in
	$(call step,SED)
	$(Q)sed 's/@THREAD_FUNCTIONS@/$(THREAD_FUNCTIONS:%=-u %)/' $< >$@

all: $(BUILD)/lib/libtbda-threads.a $(BUILD)/lib/tbda/threads.specs
