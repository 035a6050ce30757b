# Targets for testing. Those that a newcomer runs first install what they need.
.PHONY: deps programs demo check check-unit check-cluster check-matrix soak fuzz bench lint format

AS_ROOT := BUILD=$(BUILD) tests/harness/as-root.sh

deps:
	@tests/install-packages.sh build cluster test

demo check bench check-matrix: deps

PROGRAMS := $(addprefix $(BUILD)/programs/,window window-mpich window.py collectives gate.so)
programs: all $(PROGRAMS)

$(BUILD)/programs/%: tests/programs/%.c
	@mkdir -p $(@D)
	mpicc.openmpi -O2 -Wall -rdynamic -o $@ $<
$(BUILD)/programs/%-mpich: tests/programs/%.c
	@mkdir -p $(@D)
	mpicc.mpich -O2 -Wall -rdynamic -o $@ $<
$(BUILD)/programs/%.so: tests/programs/%.c
	@mkdir -p $(@D)
	$(CC) -O2 -Wall -shared -fPIC -I$(SLURM_PREFIX)/include -o $@ $<
$(BUILD)/programs/%.py: tests/programs/%.py
	install -D -m 644 $< $@
