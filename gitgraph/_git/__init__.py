"""All access to git. It goes through the executable, which reads every kind of repository."""
