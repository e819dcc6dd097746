# Installing and packaging.
.PHONY: install

install: all
	install -D -m 755 $(BUILD)/tercet $(DESTDIR)$(PREFIX)/bin/tercet
