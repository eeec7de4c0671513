# libtbda, and what goes with it. The runtime lives in other people's processes, so it brings its own
# C++ library, unwinder and zstd, takes all memory from its arena, and exports only hooks and
# interceptors.

RUNTIME := $(BUILD)/obj/runtime
PROCESS_OBJECTS := $(call objects,runtime/process) $(call units,runtime/openmp)
INTERCEPTOR_OBJECTS := $(call objects,runtime/interceptors)
WRAPPER_OBJECTS := $(INTERCEPTOR_OBJECTS:.o=.static.o)
RUNTIME_PRODUCTS := $(addprefix $(BUILD)/,lib/libtbda.so lib/libtbda.a lib/tbda/link.specs include/tbda.h)

$(PROCESS_OBJECTS): COMPONENT_FLAGS = -ftls-model=initial-exec
$(INTERCEPTOR_OBJECTS) $(WRAPPER_OBJECTS): COMPONENT_FLAGS = -fno-exceptions

%.static.o: %.o
	$(call step,CXX)
	$(Q)$(CXX) $(COMMON_FLAGS) $(COMPONENT_FLAGS) $(CPPFLAGS) $(CXXFLAGS) -DTBDA_STATIC \
	  -c $(<:$(BUILD)/obj/%.o=%.cpp) -o $@

# $(call defined,OBJECTS): a command that lists the global symbols that they define.
defined = nm --defined-only --extern-only --format=just-symbols $(1)

# GCC's libraries refer to these weakly, and call them all once a program holds pthread_key_create.
# A runtime brings that one into a static link, so it must bring the others.
THREAD_FUNCTIONS := sched_yield $(addprefix pthread_,once create join detach cancel equal self \
  key_create key_delete getspecific setspecific $(addprefix mutexattr_,init settype destroy) \
  $(addprefix mutex_,init lock trylock timedlock unlock destroy) \
  $(addprefix cond_,init broadcast signal wait timedwait destroy) \
  $(addprefix rwlock_,init rdlock tryrdlock wrlock trywrlock unlock destroy))

# Everything but the interceptors, as one object. A library's call of NAME goes to the runtime where
# that defines __wrap_NAME. All symbols but the hooks then get a prefix, so that they meet none of
# the program's even in a static link. Section groups are dissolved, since a linker would drop them
# for the program's groups of the same name. libstdc++ brings a call of arc4random that never runs,
# and that glibc lacks before 2.36.
$(RUNTIME)/core.o: $(ENGINE_OBJECTS)
$(RUNTIME)/core.o $(RUNTIME)/floor.o: $(PROCESS_OBJECTS) $(FORMAT_OBJECTS)
	$(call step,LINK)
	$(Q)$(CXX) -r $^ -Wl,--force-group-allocation -Wl,-Bstatic $(FORMAT_LIBS) -lstdc++ -lgcc_eh -o $@ $(THREAD_FUNCTIONS:%=-u %) \
	  $$($(call defined,$(PROCESS_OBJECTS)) | sed -n 's/^__wrap_/-Wl,--wrap=/p')
	$(Q)$(call defined,$@) | sed -n '/^__tbda_/!s/.*/& tbda.&/p' >$@.names
	$(Q)objcopy --redefine-syms=$@.names --weaken-symbol=arc4random $@

$(RUNTIME)/interceptors.o: $(INTERCEPTOR_OBJECTS)
$(RUNTIME)/wrappers.o: $(WRAPPER_OBJECTS)
$(RUNTIME)/interceptors.o $(RUNTIME)/wrappers.o: $(RUNTIME)/core.o
	$(call step,LINK)
	$(Q)$(CXX) -r $(filter-out $<,$^) -Wl,--force-group-allocation -o $@
	$(Q)grep -v '^__wrap_' $<.names | objcopy --redefine-syms=/dev/stdin $@

# It is never unloaded, since the handlers that it sets up outlive a `dlclose`.
$(BUILD)/lib/libtbda.so: $(RUNTIME)/core.o
$(BUILD)/lib/libtbda.so $(BUILD)/bench/floor/libtbda.so: $(RUNTIME)/interceptors.o runtime/exports.map
	$(call step,LINK)
	$(Q)$(CXX) -shared $(LDFLAGS) $(filter %.o,$^) -nodefaultlibs -lc -lgcc -o $@ \
	  -Wl,-soname,$(@F),--version-script=runtime/exports.map,--gc-sections,-z,defs,-z,now,-z,nodelete

$(BUILD)/lib/libtbda.a: $(RUNTIME)/core.o $(RUNTIME)/wrappers.o
	$(call step,AR)
	$(Q)rm -f $@ && $(AR) rcs $@ $^

# A compiler with a sysroot, as conda-forge's, may link against an older glibc than the one that
# the runtime needs and the program will run with. Its linker also looks for what a library
# needs under the sysroot, so an instrumented library gets a second path, which climbs out of that.
SYSROOT = $(shell $(TARGET_GCC) -print-sysroot)
CLIMB = $(shell realpath '$(SYSROOT)' | sed 's|/[^/]*|/..|g')
SYSROOT_FLAGS = $(if $(SYSROOT),--allow-shlib-undefined \
  %{shared:-rpath $(CLIMB)%:getenv(TBDA_LIBRARY_FOLDER /)})

$(BUILD)/lib/tbda/link.specs: runtime/link.specs.in $(RUNTIME)/wrappers.o $(BUILD)/obj/gcc-plugin/target
	$(call step,SED)
	$(Q)sed -e 's|@SYSROOT_FLAGS@|$(SYSROOT_FLAGS)|' \
	  -e "s/@WRAPS@/$$($(call defined,$(RUNTIME)/wrappers.o) | sed -n 's/^__wrap_\(.*\)/--wrap=\1 -u &/p' | xargs)/" $< >$@

$(BUILD)/include/tbda.h: runtime/include/tbda.h
	$(call step,COPY)
	$(Q)cp $< $@

all: $(RUNTIME_PRODUCTS)
