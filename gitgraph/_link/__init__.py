"""Facts to edges. Nothing here knows a language, git, or where facts are kept."""
