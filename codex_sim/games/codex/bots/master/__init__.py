"""The `master` bot: it tries its most promising actions, and a network rates what each leaves."""
