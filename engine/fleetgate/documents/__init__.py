"""Bytes to documents that know their lines."""
