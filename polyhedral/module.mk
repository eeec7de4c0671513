# The planner, a program that the plugin runs.

$(BUILD)/lib/tbda/planner: $(call objects,polyhedral) $(call units,$(addprefix polyhedral/,isl model planner)) $(FORMAT_OBJECTS)
	$(call step,LINK)
	$(Q)$(CXX) $(CXXFLAGS) $(LDFLAGS) $^ -lisl -lgmp -lfmt $(FORMAT_LIBS) -o $@
