"""Turns a file's bytes into documents: lines, cells, pages or XML. It knows no check."""
