# The tbda command.

ANALYZER_MAIN := $(BUILD)/obj/analyzer/cli/main.o
ANALYZER_OBJECTS := $(filter-out $(ANALYZER_MAIN),$(call objects,analyzer/* polyhedral))
ANALYZER_LIBS := -lisl -lfmt -lelf -lpugixml $(FORMAT_LIBS)

# Parsing a command line takes no time, and optimising CLI11 takes long.
$(ANALYZER_MAIN): override CXXFLAGS += -O0

$(BUILD)/obj/analyzer/report/page.o: $(wildcard analyzer/report/page/*)

all: $(BUILD)/bin/tbda

$(BUILD)/bin/tbda: $(ANALYZER_MAIN) $(ANALYZER_OBJECTS) $(FORMAT_OBJECTS) $(ENGINE_OBJECTS)
	$(call step,LINK)
	$(Q)$(CXX) $(CXXFLAGS) $(LDFLAGS) $^ $(ANALYZER_LIBS) -o $@
