# The planner, a program that the plugin runs.

$(BUILD)/lib/tbda/planner: $(BUILD)/obj/polyhedral/main.o $(call units,$(addprefix polyhedral/,isl model planner)) $(FORMAT_OBJECTS)
	$(call step,LINK)
	$(Q)$(CXX) $(CXXFLAGS) $(LDFLAGS) $^ -lisl -lfmt $(FORMAT_LIBS) -o $@
