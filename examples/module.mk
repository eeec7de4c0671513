# `make demo`: profiles an example, and shows each command with its output.

DEMO := $(BUILD)/demo
show = @printf '\n$$ %s\n' '$(strip $(1))'; PATH="$(abspath $(BUILD)/bin):$$PATH"; $(1)

.PHONY: demo run-demo

demo:
	@.ci/install-packages build
	@$(MAKE) $(AFRESH) run-demo

run-demo: all
	@mkdir -p $(DEMO)
	$(call show,tbda cc gcc -O2 examples/blur.c -o $(DEMO)/blur)
	$(call show,tbda run -o $(DEMO)/blur.tbda -- $(DEMO)/blur)
	$(call show,tbda report $(DEMO)/blur.tbda)
	$(call show,tbda compare $(DEMO)/blur.tbda)
