# `make install`, `make uninstall` and `make deb`, and the files that only an installation needs.
# Nothing installed names its prefix, so the whole may be moved.

PREFIX ?= /usr/local
# Where `gcc -fplugin=tbda` looks. A link to the plugin goes there, unless this is empty.
GCC_PLUGIN_DIR ?= $(PLUGIN_HEADERS:/include=)

TBDA_VERSION = $$($(BUILD)/bin/tbda --version | cut -d' ' -f2)
VERSIONED := lib/pkgconfig/tbda.pc lib/cmake/tbda/tbda-config-version.cmake
COPIED := lib/cmake/tbda/tbda-config.cmake share/bash-completion/completions/tbda \
  share/zsh/site-functions/_tbda
PROGRAM_FILES := bin/tbda lib/tbda.so lib/tbda/passes.so lib/libtbda.so
DATA_FILES := lib/libtbda.a lib/tbda/link.specs include/tbda.h share/man/man1/tbda.1 \
  lib/libtbda-speculation.a lib/tbda/speculation.specs $(VERSIONED) $(COPIED)
DOCUMENTS := $(wildcard README.md docs/*.*)

all: $(addprefix $(BUILD)/,$(DATA_FILES))

$(BUILD)/lib/pkgconfig/tbda.pc: packaging/tbda.pc.in
$(BUILD)/lib/cmake/tbda/tbda-config-version.cmake: packaging/tbda-config-version.cmake.in
$(addprefix $(BUILD)/,$(VERSIONED)): $(BUILD)/bin/tbda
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
install uninstall: export programs = $(PROGRAM_FILES)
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
