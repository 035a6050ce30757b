# `make` builds build/shmcheck.so and build/shmcheck. It needs no root and installs nothing.
VERSION := 0.1.0

SLURM_PREFIX ?= /usr
SLURM_CONF_DIR ?= $(if $(filter /usr,$(SLURM_PREFIX)),/etc/slurm,$(SLURM_PREFIX)/etc)
# "no" leaves libcgroup out, for RHEL 9. Slurm's grant is then the only memory limit.
LIBCGROUP ?= yes
BUILD ?= build

CXXFLAGS ?= -O2 -flto=auto -g -D_FORTIFY_SOURCE=2 -fstack-protector-strong
WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wno-missing-field-initializers $(WERROR)
MAKEFLAGS += --no-print-directory $(if $(filter 0,$(MAKELEVEL)),-j$(shell nproc))

# hwloc and libcgroup are opened on demand, by the name that the linker would have recorded.
soname = $(shell objdump -p "$$($(CXX) -print-file-name=lib$(1).so)" 2>/dev/null | awk '$$1 == "SONAME" { print $$2 }')
DEFINES := -DSHMCHECK_VERSION='"$(VERSION)"' -DSHMCHECK_SLURM_CONF='"$(SLURM_CONF_DIR)/slurm.conf"' \
  -DSHMCHECK_LIBHWLOC='"$(call soname,hwloc)"' \
  $(if $(filter yes,$(LIBCGROUP)),-DSHMCHECK_LIBCGROUP='"$(call soname,cgroup)"')
PROJECT_FLAGS := -std=c++20 -I. -Ilib $(if $(filter /usr,$(SLURM_PREFIX)),,-isystem $(SLURM_PREFIX)/include) \
  $(DEFINES) $(WARNINGS)
COMPILE = $(CXX) $(PROJECT_FLAGS) $(CPPFLAGS) $(CXXFLAGS) -fPIC -fvisibility=hidden \
  -ffunction-sections -fdata-sections

objects = $(patsubst %.cpp,$(BUILD)/obj/%.o,$(wildcard $(addsuffix /*.cpp,$(1))))
CORE := $(call objects,lib/model lib/node lib/store lib/report)
PLUGIN := $(call objects,plugin lib/controller)
CLI := $(call objects,cli cli/*)

# libc is then bound once, at load, and not again in each forked task. Slurm's functions stay lazy,
# so that `doctor` can load the plugin.
$(CORE): private COMPILE += -fno-plt

.PHONY: all clean
all: $(BUILD)/shmcheck.so $(BUILD)/shmcheck

# Every srun and slurmstepd loads this, and loading libstdc++ would cost more than all its work.
# Slurm's own symbols come from the program that loads it.
$(BUILD)/shmcheck.so: $(PLUGIN) $(CORE) plugin/exports.map
	@echo "LINK $@"
	@$(CXX) -shared $(CXXFLAGS) $(LDFLAGS) -o $@ $(PLUGIN) $(CORE) -static-libstdc++ -static-libgcc \
	  -Wl,--version-script=plugin/exports.map,--gc-sections,-z,nodelete,-z,lazy,--as-needed -pthread -ldl

$(BUILD)/shmcheck: $(CLI) $(CORE)
	@echo "LINK $@"
	@$(CXX) $(CXXFLAGS) $(LDFLAGS) -o $@ $^ -Wl,--gc-sections,--as-needed -ldl

$(BUILD)/obj/%.o: %.cpp $(BUILD)/flags
	@mkdir -p $(@D)
	@echo "CXX $<"
	@$(COMPILE) -MMD -MP -c $< -o $@

# Rewritten only when the flags or Slurm's release change, which then rebuilds everything.
$(BUILD)/flags: FORCE
	@mkdir -p $(@D)
	@{ echo $(COMPILE); cat $(SLURM_PREFIX)/include/slurm/slurm_version.h; } >$@.new || \
	  { echo "Slurm's headers are missing: run 'make deps', or set SLURM_PREFIX" >&2; exit 1; }
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi
FORCE:

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
-include tests/tests.mk packaging/packaging.mk
