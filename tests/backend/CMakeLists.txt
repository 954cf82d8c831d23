# The backends are tested through their common interface.
