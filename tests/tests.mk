# Targets for testing. Those that a newcomer runs first install what they need.
.PHONY: deps programs demo check check-unit check-cluster check-matrix soak fuzz bench

INSTALL_PACKAGES := tests/install-packages.sh
AS_ROOT := BUILD=$(BUILD) SLURM_PREFIX=$(SLURM_PREFIX) BATS_LIB_PATH=/usr/lib/bats tests/harness/as-root.sh

deps:
	@$(INSTALL_PACKAGES) build

demo:
	@$(INSTALL_PACKAGES) build cluster
	@$(MAKE) programs
	@$(AS_ROOT) tests/demo.sh

check:
	@$(INSTALL_PACKAGES) build cluster test
	@$(MAKE) programs $(BUILD)/unit-tests
	@$(AS_ROOT) tests/run.sh $(BUILD)/unit-tests tests/command/*.bats tests/cluster/*.bats

check-unit: $(BUILD)/unit-tests
	@tests/run.sh $<

check-cluster: programs
	@$(AS_ROOT) tests/run.sh $(or $(TESTS),tests/cluster/*.bats)

check-matrix:
	@$(INSTALL_PACKAGES) build cluster test matrix
	@$(MAKE) programs
	@$(AS_ROOT) tests/matrix/run.sh $(BEDS)

soak: programs
	@SOAK_JOBS=1000 $(AS_ROOT) tests/run.sh tests/cluster/soak.bats

bench:
	@$(INSTALL_PACKAGES) build cluster bench
	@$(MAKE) programs
	@$(AS_ROOT) python3 tests/bench/main.py $(PARTS)

# What runs inside the test clusters.
PROGRAMS := window window-mpich window.py workers.py segment mpi-start collectives gate.so null.so stopwatch-first.so stopwatch-last.so
programs: all $(addprefix $(BUILD)/programs/,$(PROGRAMS))

PROGRAM_FLAGS = -O2 -Wall -rdynamic -o $@ $<
PLUGIN_FLAGS = -shared -fPIC -Wl,-z,nodelete -I$(SLURM_PREFIX)/include $(PROGRAM_FLAGS)
$(BUILD)/programs/%: tests/programs/%.c | $(BUILD)/programs
	@mpicc.openmpi $(PROGRAM_FLAGS)
$(BUILD)/programs/%-mpich: tests/programs/%.c | $(BUILD)/programs
	@mpicc.mpich $(PROGRAM_FLAGS)
$(BUILD)/programs/%.so: tests/programs/%.c | $(BUILD)/programs
	@$(CC) $(PLUGIN_FLAGS)
$(BUILD)/programs/stopwatch-%.so: tests/programs/stopwatch.c | $(BUILD)/programs
	@$(CC) $(PLUGIN_FLAGS) -DIS_LAST=$(if $(filter last,$*),1,0)
$(BUILD)/programs/%.py: tests/programs/%.py | $(BUILD)/programs
	@install -m 644 $< $@
$(BUILD)/programs/%: tests/programs/%.sh | $(BUILD)/programs
	@install $< $@
$(BUILD)/programs:
	@mkdir -p $@

# The unit tests and the fuzzer, with the code under test, are built with sanitizers.
TESTED := $(wildcard $(addsuffix /*.cpp,lib/model lib/node lib/store lib/report cli/input))
SANITIZE ?= -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS

$(BUILD)/obj/sanitized/%.o: %.cpp $(BUILD)/flags
	@mkdir -p $(@D)
	@echo "CXX $< (sanitized)"
	@$(CXX) $(PROJECT_FLAGS) $(SANITIZE) -g1 -MMD -MP -c $< -o $@
$(BUILD)/unit-tests: $(patsubst %.cpp,$(BUILD)/obj/sanitized/%.o,$(TESTED) $(wildcard tests/unit/*.cpp tests/unit/*/*.cpp))
	@$(CXX) $(SANITIZE) -o $@ $^ -lrapidcheck -lgmock -lgtest -lgtest_main -pthread -ldl

FUZZ_SECONDS ?= 600
$(BUILD)/obj/fuzz/%.o: %.cpp $(BUILD)/flags
	@mkdir -p $(@D)
	@clang++ $(PROJECT_FLAGS) $(SANITIZE) -w -fsanitize=fuzzer -O1 -g -MMD -MP -c $< -o $@
$(BUILD)/fuzzer: $(patsubst %.cpp,$(BUILD)/obj/fuzz/%.o,$(TESTED) tests/fuzz/parsers.cpp)
	@clang++ $(SANITIZE) -fsanitize=fuzzer -o $@ $^
fuzz:
	@$(INSTALL_PACKAGES) build fuzz
	@$(MAKE) $(BUILD)/fuzzer
	@mkdir -p $(BUILD)/corpus
	$(BUILD)/fuzzer -dict=tests/fuzz/words.dict -max_len=1024 -timeout=10 -artifact_prefix=$(BUILD)/ \
	  -max_total_time=$(FUZZ_SECONDS) $(BUILD)/corpus

-include tests/lint.mk
