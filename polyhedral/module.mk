# The planner, a program that the plugin runs.

# isl calls GMP for each addition. Without the stubs of shared libraries, it is a sixth quicker.
PLANNER_ARCHIVES = $(wildcard $(foreach name,isl gmp,$(shell $(CXX) -print-file-name=lib$(name).a)))
PLANNER_LIBS ?= $(if $(word 2,$(PLANNER_ARCHIVES)),$(PLANNER_ARCHIVES),-lisl -lgmp)

$(BUILD)/lib/tbda/planner: $(call objects,polyhedral) $(call units,$(addprefix polyhedral/,isl model planner)) $(FORMAT_OBJECTS)
	$(call step,LINK)
	$(Q)$(CXX) $(CXXFLAGS) $(LDFLAGS) $^ $(PLANNER_LIBS) -lfmt $(FORMAT_LIBS) -o $@
