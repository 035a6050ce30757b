# Layout, static checks and compiler warnings as errors.
.PHONY: lint lint-all lint-text format

files_named = $(shell find cli etc lib plugin tests .ci -type f \( $(foreach name,$(1),-name '$(name)' -o) -false \))
C_FILES = $(call files_named,*.cpp *.hpp *.c)

lint:
	@$(INSTALL_PACKAGES) build cluster test lint
	@$(MAKE) lint-all BUILD=$(BUILD)/lint WERROR=-Werror
	@$(MAKE) all BUILD=$(BUILD)/gcc-11 WERROR=-Werror CXX=g++-11 CXXFLAGS=-O0

lint-all: lint-text all $(patsubst %,$(BUILD)/tidy/%.ok,$(filter-out %.hpp,$(C_FILES)))

lint-text:
	@clang-format --dry-run -Werror $(C_FILES)
	@shellcheck -x $(call files_named,*.sh *.bash *.bats run)
	flake8 --max-line-length=120 tests

$(BUILD)/tidy/%.cpp.ok: %.cpp $(filter %.hpp,$(C_FILES)) $(call files_named,.clang-tidy) .clang-tidy
	@echo "TIDY $<"
	@clang-tidy --quiet $< -- $(PROJECT_FLAGS) 2>/dev/null
	@install -D /dev/null $@
$(BUILD)/tidy/%.c.ok: %.c .clang-tidy
	@echo "TIDY $<"
	@clang-tidy --quiet $< -- -DIS_LAST=1 $$(mpicc.openmpi --showme:compile) 2>/dev/null
	@install -D /dev/null $@

format:
	@clang-format -i $(C_FILES)
