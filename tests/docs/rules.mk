# The manual's own checks; see docs/testing.md.
.PHONY: check-docs check-docs-all describe-commands

# PAGE=planning runs one page's commands.
check-docs:
	@scripts/install-packages build test
	@$(MAKE) check-docs-all

check-docs-all: all
	$(NODE_TEST) tests/docs/pages.check.js

format: describe-commands
describe-commands: $(BUILD)/manual/commands.md
	@cmp -s $< docs/commands.md || cp $< docs/commands.md
