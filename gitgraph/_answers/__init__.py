"""What questions return. Each `to_json` gives the object that `--json` prints."""
