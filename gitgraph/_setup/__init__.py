"""Wiring one clone to gitgraph: its pre-commit hook and its merge driver."""
