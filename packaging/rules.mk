# Installing and packaging; see docs/installing.md.
.PHONY: install uninstall dist deb deb-all check-packages

LIBDIR ?= $(PREFIX)/lib
SHARE = $(DESTDIR)$(PREFIX)/share
# Raise it with any change to analysis/public/tercet.h that breaks programs which are already compiled.
SONAME := libtercet.so.0
MANUAL := $(addprefix $(BUILD)/manual/tercet.,1 bash zsh fish) $(BUILD)/manual/commands.md

$(call objects,$(ANALYSIS)): LANGUAGE += -fPIC -fno-semantic-interposition

# --exclude-libs hides every name that comes from the archive. OpenMP's threads outlive a call, hence nodelete.
$(BUILD)/$(SONAME): $(BUILD)/analysis/public/tercet.o $(BUILD)/libtercet.a
	$(CC) $(CFLAGS) $(LDFLAGS) -fopenmp -shared -Wl,-soname,$(SONAME),--exclude-libs,ALL,-z,defs,-z,nodelete \
	    -o $@ $^ $(LIBS)

# These come from --help, so a build for another processor needs an EMULATOR, such as qemu-aarch64.
$(MANUAL) &: scripts/describe-commands.js scripts/read-help.js $(BUILD)/tercet
	@mkdir -p $(@D)
	node $< $(@D) $(EMULATOR) $(BUILD)/tercet

install: all $(BUILD)/$(SONAME) $(MANUAL)
	install -D -m 755 $(BUILD)/tercet $(DESTDIR)$(PREFIX)/bin/tercet
	install -D -m 644 $(BUILD)/manual/tercet.1 $(SHARE)/man/man1/tercet.1
	install -D -m 644 $(BUILD)/manual/tercet.bash $(SHARE)/bash-completion/completions/tercet
	install -D -m 644 $(BUILD)/manual/tercet.zsh $(SHARE)/zsh/site-functions/_tercet
	install -D -m 644 $(BUILD)/manual/tercet.fish $(SHARE)/fish/vendor_completions.d/tercet.fish
	find README.md docs config -type f ! -name '.*' -exec install -D -m 644 {} $(SHARE)/doc/tercet/{} \;
	install -D -m 644 analysis/public/tercet.h $(DESTDIR)$(PREFIX)/include/tercet.h
	install -D -m 644 $(BUILD)/$(SONAME) $(DESTDIR)$(LIBDIR)/$(SONAME)
	ln -sf $(SONAME) $(DESTDIR)$(LIBDIR)/libtercet.so
	sed 's|@PREFIX@|$(PREFIX)|; s|@LIBDIR@|$(LIBDIR)|; s|@VERSION@|$(VERSION)|' packaging/tercet.pc.in | \
	    install -D -m 644 /dev/stdin $(DESTDIR)$(LIBDIR)/pkgconfig/tercet.pc
	$(REFRESH_LOADER)

uninstall:
	rm -f $(DESTDIR)$(PREFIX)/bin/tercet $(DESTDIR)$(PREFIX)/include/tercet.h \
	    $(addprefix $(DESTDIR)$(LIBDIR)/,$(SONAME) libtercet.so pkgconfig/tercet.pc) \
	    $(addprefix $(SHARE)/,man/man1/tercet.1 bash-completion/completions/tercet zsh/site-functions/_tercet \
	        fish/vendor_completions.d/tercet.fish)
	rm -rf $(SHARE)/doc/tercet
	$(REFRESH_LOADER)

REFRESH_LOADER = $(if $(DESTDIR)$(filter-out 0,$(shell id -u)),,/sbin/ldconfig)

# The last commit, so that no data or study that lies in the checkout can get in.
dist:
	@mkdir -p $(BUILD)
	git archive --prefix=tercet-$(VERSION)/ -o $(BUILD)/tercet-$(VERSION).tar.gz HEAD

# CROSS=arm64 makes packages for that architecture.
deb:
	@CROSS=$(CROSS) scripts/install-packages build deb
	@$(MAKE) deb-all

DEB := $(BUILD)/deb/$(or $(CROSS),native)
deb-all:
	rm -rf $(DEB)/debian $(BUILD)/deb/*_$(or $(CROSS),$(shell dpkg --print-architecture)).*
	mkdir -p $(DEB)
	cp -r packaging/debian $(DEB)/
	cp config/tercet.service $(DEB)/debian/
	cp LICENSE $(DEB)/debian/copyright
	printf 'tercet (%s) stable; urgency=medium\n\n  * See README.md.\n\n -- %s  %s\n' $(VERSION) \
	    "$$(sed -n 's/^Maintainer: //p' packaging/debian/control)" "$$(date -R -r CHANGELOG.md)" >$(DEB)/debian/changelog
	cd $(DEB) && env -u MAKEFLAGS -u MAKELEVEL SOURCE=$(CURDIR) DEB_BUILD_OPTIONS="noautodbgsym nocheck" \
	    dpkg-buildpackage --build=binary --no-sign $(if $(CROSS),--host-arch $(CROSS))
	@ls $(BUILD)/deb/*.deb

# As root. CHECK=deb runs one, and ROOTS is where the systems are made.
ROOTS ?= $(BUILD)/roots
check-packages:
	@scripts/install-packages roots
	@for check in tests/packages/$(CHECK).check.js; do ROOTS=$(ROOTS) node $$check || exit 1; done

$(BUILD)/tidy/tests/packages/library_user.c: LANGUAGE += -Ianalysis/public
