"""Compiler-grade edges, from SCIP indexers and language servers."""
