"""Estimates in, pages and charts out. Nothing is computed here."""
