"""Entering a position by clicks."""
