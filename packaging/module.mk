# `make install`, `make uninstall` and `make deb`, and the files that only an installation needs.
# Nothing installed names its prefix, so the whole may be moved.

PREFIX ?= /usr/local
# Where `gcc -fplugin=tbda` looks. A link to the plugin goes there, unless this is empty.
GCC_PLUGIN_DIR ?= $(PLUGIN_HEADERS:/include=)

TBDA_VERSION = $$($(BUILD)/bin/tbda --version | cut -d' ' -f2)
VERSIONED := lib/pkgconfig/tbda.pc lib/cmake/tbda/tbda-config-version.cmake
COPIED := lib/cmake/tbda/tbda-config.cmake share/bash-completion/completions/tbda \
  share/zsh/site-functions/_tbda
DRIVERS := $(addprefix tbda-,gcc g++ gfortran)
# CMake takes `tbda-` for the prefix of a toolchain, and needs these for link-time optimisation.
ARCHIVERS := $(addprefix tbda-,gcc-ar gcc-ranlib)
PROGRAM_FILES := $(addprefix bin/,tbda $(DRIVERS) $(ARCHIVERS))
DATA_FILES := lib/tbda.so lib/tbda/passes.so lib/libtbda.so lib/libtbda.a lib/tbda/link.specs \
  include/tbda.h lib/libtbda-speculation.a lib/tbda/speculation.specs \
  lib/libtbda-threads.a lib/tbda/threads.specs $(VERSIONED) $(COPIED) \
  $(PROGRAM_FILES:bin/%=share/man/man1/%.1)
DOCUMENTS := $(wildcard README.md CHANGELOG.md docs/*.*)

all: $(addprefix $(BUILD)/,$(PROGRAM_FILES) $(DATA_FILES))

# ccache knows a compiler by the time of its file, so a driver is renewed with the plugin.
$(addprefix $(BUILD)/bin/,$(DRIVERS) $(ARCHIVERS)): $(BUILD)/bin/tbda-%: packaging/driver.sh $(PLUGIN)
	$(call step,SED)
	$(Q)$< "$$($(call target_tool,$*))" $(if $(filter $(DRIVERS),$(@F)),cc) >$@ && chmod +x $@

$(patsubst %,$(BUILD)/share/man/man1/%.1,$(DRIVERS) $(ARCHIVERS)): packaging/tbda-gcc.1.in

$(BUILD)/lib/pkgconfig/tbda.pc: packaging/tbda.pc.in
$(BUILD)/lib/cmake/tbda/tbda-config-version.cmake: packaging/tbda-config-version.cmake.in
$(addprefix $(BUILD)/,$(VERSIONED) $(patsubst %,share/man/man1/%.1,$(DRIVERS) $(ARCHIVERS))): $(BUILD)/bin/tbda
	$(call step,SED)
	$(Q)sed "s/@VERSION@/$(TBDA_VERSION)/" $(filter %.in,$^) >$@

$(BUILD)/lib/cmake/tbda/tbda-config.cmake: packaging/tbda-config.cmake
$(BUILD)/share/bash-completion/completions/tbda: packaging/completion.bash
$(BUILD)/share/zsh/site-functions/_tbda: packaging/completion.zsh
$(addprefix $(BUILD)/,$(COPIED)):
	$(call step,COPY)
	$(Q)cp $^ $@

$(BUILD)/share/man/man1/tbda.1: packaging/manual.sh packaging/tbda.1.in $(BUILD)/bin/tbda
	$(call step,SED)
	$(Q)$^ >$@

.PHONY: install uninstall deb

# Through the environment, where spaces and quotes in a path need no care.
install uninstall: export prefix = $(PREFIX)
install uninstall: export stage = $(DESTDIR)
install uninstall: export plugin_folder = $(GCC_PLUGIN_DIR)
install uninstall: export programs = $(PROGRAM_FILES) lib/tbda/planner
install uninstall: export data = $(DATA_FILES)
install uninstall: export documents = $(DOCUMENTS)

install: all
install uninstall:
	$(Q)packaging/install.sh $@ $(BUILD)

DEB_ROOT := $(BUILD)/obj/packaging/root
DEB_FOLDER := $(BUILD)

deb: all
	$(Q)rm -rf $(DEB_ROOT)
	$(Q)$(MAKE) --no-print-directory -o all install PREFIX=/usr DESTDIR=$(DEB_ROOT)
	$(Q)packaging/deb.sh $(DEB_ROOT) $(TBDA_VERSION) "$$($(TARGET_GCC) -dumpfullversion)" $(DEB_FOLDER)
