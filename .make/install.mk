# make install and uninstall (PREFIX, DESTDIR), and the packages: make dist and make deb.

PREFIX ?= /usr/local
ZSH_COMPLETIONS ?= share/zsh/site-functions
DEB_MAINTAINER ?= The specmut maintainers

VERSION := $(shell sed -n 's/.*SPECMUT_VERSION "\(.*\)"/\1/p' src/base/version.h)
MANUAL := $(addprefix $(BUILD)/manual/,specmut.1 specmut.bash _specmut)
INSTALL_ROOT = $(DESTDIR)$(PREFIX)
DEB_ROOT = $(BUILD)/deb/debian/specmut

# The files below these paths, less what running the examples and the tests leaves there.
shipped = find $(wildcard $(1)) \( -name node_modules -o -name __pycache__ -o -name .mypy_cache \) \
    -prune -o -type f -print | LC_ALL=C sort
# Copies them into a folder, readable by all whatever the umask.
install_trees = $(call shipped,$(1)) | while IFS= read -r file; do \
        mode=644; [ ! -x "$$file" ] || mode=755; \
        install -d "$(2)/$$(dirname "$$file")" && install -m $$mode "$$file" "$(2)/$$file" || exit; \
    done

.PHONY: installables install uninstall dist deb install-test

$(BUILD)/specmut-manual: $(BUILD)/src/manual/main.o $(BUILD)/libspecmut.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@

$(MANUAL): $(BUILD)/specmut-manual
	@mkdir -p $(@D)
	$< $(@F) > $@

installables: all $(MANUAL)
test-programs: $(MANUAL)

install:
	@$(MAKE) $(PARALLEL) --silent installables
	install -d "$(INSTALL_ROOT)/bin" "$(INSTALL_ROOT)/share/man/man1" \
	    "$(INSTALL_ROOT)/share/bash-completion/completions" "$(INSTALL_ROOT)/$(ZSH_COMPLETIONS)" \
	    "$(INSTALL_ROOT)/share/doc/specmut"
	install -m 755 $(BUILD)/specmut "$(INSTALL_ROOT)/bin/specmut"
	install -m 644 $(BUILD)/manual/specmut.1 "$(INSTALL_ROOT)/share/man/man1/specmut.1"
	install -m 644 $(BUILD)/manual/specmut.bash "$(INSTALL_ROOT)/share/bash-completion/completions/specmut"
	install -m 644 $(BUILD)/manual/_specmut "$(INSTALL_ROOT)/$(ZSH_COMPLETIONS)/_specmut"
	install -m 644 src/report/page/vendor/*.LEGAL.txt "$(INSTALL_ROOT)/share/doc/specmut"
	@$(call install_trees,examples spec-schemas,$(INSTALL_ROOT)/share/specmut)
	@$(call install_trees,README.md CHANGELOG.md CONTRIBUTING.md LICENSE docs,$(INSTALL_ROOT)/share/doc/specmut)

uninstall:
	rm -f "$(INSTALL_ROOT)/bin/specmut" "$(INSTALL_ROOT)/share/man/man1/specmut.1" \
	    "$(INSTALL_ROOT)/share/bash-completion/completions/specmut" \
	    "$(INSTALL_ROOT)/$(ZSH_COMPLETIONS)/_specmut"
	rm -rf "$(INSTALL_ROOT)/share/specmut" "$(INSTALL_ROOT)/share/doc/specmut"

dist:
	@mkdir -p $(BUILD)
	@$(call shipped,Makefile README.md CHANGELOG.md CONTRIBUTING.md LICENSE .ci .make .clang-* .gitignore docs \
	    examples known-failures spec-schemas src suites tests) \
	    | tar --create --gzip --owner=0 --group=0 --transform 's,^,specmut-$(VERSION)/,' \
	        --files-from - --file $(BUILD)/specmut-$(VERSION).tar.gz
	@echo "Wrote $(BUILD)/specmut-$(VERSION).tar.gz"

# dpkg-shlibdeps names the packages of the libraries that the binary was linked against.
deb:
	@rm -rf $(BUILD)/deb
	@$(MAKE) --no-print-directory --silent install DESTDIR=$(DEB_ROOT) PREFIX=/usr \
	    ZSH_COMPLETIONS=share/zsh/vendor-completions
	@strip $(DEB_ROOT)/usr/bin/specmut
	@gzip -9n $(DEB_ROOT)/usr/share/man/man1/specmut.1
	@install -d $(DEB_ROOT)/DEBIAN
	@touch $(BUILD)/deb/debian/control
	@cd $(BUILD)/deb && dpkg-shlibdeps debian/specmut/usr/bin/specmut
	@{ echo "Version: $(VERSION)"; \
	    echo "Architecture: $$(dpkg --print-architecture)"; \
	    echo "Maintainer: $(DEB_MAINTAINER)"; \
	    echo "Installed-Size: $$(du -sk $(DEB_ROOT) | cut -f1)"; \
	    sed 's/^shlibs:Depends=/Depends: /' $(BUILD)/deb/debian/substvars; \
	} | cat .make/deb-control - > $(DEB_ROOT)/DEBIAN/control
	dpkg-deb --root-owner-group --build $(DEB_ROOT) $(BUILD)

# It builds the program twice, from a clone and from the tarball, so `make test` leaves it out.
install-test:
	python3 -m unittest discover -s tests/install -p packages.py
