"""Invents pay stubs and verifications, in layouts drawn by chance, and measures their reading."""
