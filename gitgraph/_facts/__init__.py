"""What one file says by itself, in a form that is the same for every language."""
