# Installing, and the packages. None of them switches the plugin on.
.PHONY: man install uninstall source-tree deb deb-file rpm rpm-file

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
DATADIR := $(PREFIX)/share
PLUGIN_FILE := $(LIBDIR)/shmcheck/shmcheck.so
COMMAND_FILE := $(PREFIX)/bin/shmcheck
COMPLETION_FILE := $(DATADIR)/bash-completion/completions/shmcheck

man: $(BUILD)/shmcheck.1 $(BUILD)/shmcheck.8
$(BUILD)/shmcheck.1: docs/command.md
$(BUILD)/shmcheck.8: docs/plugin.md
$(BUILD)/shmcheck.1 $(BUILD)/shmcheck.8:
	@mkdir -p $(@D)
	sed -E '1d; s/^## (.*)/# \U\1/; s/^###/##/' $< | lowdown -s -Tman --parse-no-super \
	  -M title=SHMCHECK -M section=$(subst .,,$(suffix $@)) -M source="shmcheck $(VERSION)" -o $@

# `install` puts a new file in the old one's place, so running jobs keep the plugin that they loaded.
install: all man
	install -D -m 755 $(BUILD)/shmcheck $(DESTDIR)$(COMMAND_FILE)
	install -D -m 755 $(BUILD)/shmcheck.so $(DESTDIR)$(PLUGIN_FILE)
	install -D -m 644 $(BUILD)/shmcheck.1 $(DESTDIR)$(DATADIR)/man/man1/shmcheck.1
	install -D -m 644 $(BUILD)/shmcheck.8 $(DESTDIR)$(DATADIR)/man/man8/shmcheck.8
	install -D -m 644 etc/completion.bash $(DESTDIR)$(COMPLETION_FILE)
	install -D -m 644 -t $(DESTDIR)$(DATADIR)/doc/shmcheck README.md CHANGELOG.md
	install -D -m 644 -t $(DESTDIR)$(DATADIR)/doc/shmcheck/docs docs/*.md
	install -D -m 644 -t $(DESTDIR)$(DATADIR)/shmcheck etc/plugstack.conf etc/nhc.conf
	sed -i 's| shmcheck\.so| $(PLUGIN_FILE)|' $(DESTDIR)$(DATADIR)/shmcheck/plugstack.conf
	sed -i 's| shmcheck node$$| $(COMMAND_FILE) node|' $(DESTDIR)$(DATADIR)/shmcheck/nhc.conf

uninstall:
	rm -f $(addprefix $(DESTDIR),$(COMMAND_FILE) $(COMPLETION_FILE) $(DATADIR)/man/man1/shmcheck.1 $(DATADIR)/man/man8/shmcheck.8)
	rm -rf $(addprefix $(DESTDIR),$(LIBDIR)/shmcheck $(DATADIR)/shmcheck $(DATADIR)/doc/shmcheck)

# A plugin loads only into the Slurm release that it was built for: slurm_release,0 is that one,
# and slurm_release,1 the first version past it.
slurm_number = $(shell awk '$$2 == "SLURM_VERSION_NUMBER" { print $$3 }' $(SLURM_PREFIX)/include/slurm/slurm_version.h)
slurm_release = $(shell printf %d.%02d $$(($(slurm_number) >> 16)) $$((($(slurm_number) >> 8 & 255) + $(1))))
TREE := $(BUILD)/package/shmcheck-$(VERSION)
FILL_IN = sed -e 's/@VERSION@/$(VERSION)/g; s/@SLURM@/$(call slurm_release,0)/g; s/@NEXT_SLURM@/$(call slurm_release,1)/g' \
  -e 's|@MAKE_FLAGS@|SLURM_PREFIX=$(SLURM_PREFIX) SLURM_CONF_DIR=$(SLURM_CONF_DIR) LIBCGROUP=$(LIBCGROUP)|g'
ON_DEMAND := hwloc $(if $(filter yes,$(LIBCGROUP)),cgroup)
PACKAGER ?= The shmcheck developers <shmcheck@packages.invalid>

source-tree: $(BUILD)/flags
	rm -rf $(BUILD)/package
	mkdir -p $(TREE)
	cp -r Makefile LICENSE README.md CHANGELOG.md cli docs etc lib packaging plugin $(TREE)

debian_package_of = $(shell dpkg-query -S '*/$(call soname,$(1))' | cut -d: -f1 | head -n 1)
deb:
	@$(INSTALL_PACKAGES) build deb
	@$(MAKE) deb-file
deb-file: source-tree
	cp -r packaging/debian $(TREE)
	$(FILL_IN) -e 's/@LIBRARIES@/$(foreach name,$(ON_DEMAND),$(call debian_package_of,$(name)),)/' \
	  -e 's/@PACKAGER@/$(PACKAGER)/' -e "s/@DATE@/$$(date -R)/" -i $(addprefix $(TREE)/debian/,control changelog rules)
	cd $(TREE) && env -u MAKEFLAGS -u MAKELEVEL dpkg-buildpackage --build=binary --no-sign --no-check-builddeps
	mv $(BUILD)/package/shmcheck_*.deb $(BUILD)

BUILD_REQUIRES := gcc-c++ make libstdc++-static hwloc-devel fmt-devel expected-devel cli11-devel json-devel lowdown \
  $(if $(filter yes,$(LIBCGROUP)),libcgroup-devel) $(if $(filter /usr,$(SLURM_PREFIX)),slurm-devel)
rpm:
ifneq ($(wildcard /etc/debian_version),)
	@$(INSTALL_PACKAGES) build rpm
else
	-rpm -q --quiet --whatprovides rpm-build $(BUILD_REQUIRES) || $(if $(filter 0,$(shell id -u)),,sudo) dnf install -y rpm-build $(BUILD_REQUIRES)
endif
	@$(MAKE) rpm-file
rpm-file: source-tree
	tar -C $(BUILD)/package -czf $(TREE).tar.gz $(notdir $(TREE))
	$(FILL_IN) -e 's/@LIBRARIES@/$(foreach name,$(ON_DEMAND),$(call soname,$(name))()(64bit))/' \
	  -e 's/@BUILD_REQUIRES@/$(strip $(BUILD_REQUIRES))/' packaging/shmcheck.spec >$(TREE).spec
	env -u MAKEFLAGS -u MAKELEVEL rpmbuild -bb --nodeps -D '_topdir $(abspath $(BUILD))/package' \
	  -D '_sourcedir %_topdir' $(TREE).spec
	mv $(BUILD)/package/RPMS/*/*.rpm $(BUILD)
