"""The committed files: their format, and the commands that write them."""
