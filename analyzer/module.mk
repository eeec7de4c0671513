# The tbda command.

ANALYZER_MAIN := $(BUILD)/obj/analyzer/main.o
ANALYZER_OBJECTS := $(call units,analyzer/* polyhedral/*)
ANALYZER_LIBS := -lisl -lfmt -lelf -lpugixml -liberty $(FORMAT_LIBS)

# An index beyond a table must stop the command, and never become a wrong answer.
$(ANALYZER_OBJECTS): COMPONENT_FLAGS += -D_GLIBCXX_ASSERTIONS

# Parsing a command line takes no time, and optimising CLI11 takes long.
$(ANALYZER_MAIN): override CXXFLAGS += -O0

$(call units,analyzer/page): $(wildcard analyzer/page/assets/*)

all: $(BUILD)/bin/tbda

$(BUILD)/bin/tbda: $(ANALYZER_MAIN) $(ANALYZER_OBJECTS) $(FORMAT_OBJECTS) $(ENGINE_OBJECTS)
	$(call step,LINK)
	$(Q)$(CXX) $(CXXFLAGS) $(LDFLAGS) $^ $(ANALYZER_LIBS) -o $@
