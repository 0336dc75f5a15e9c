"""The local index: a cache in the git directory that is safe to delete."""
