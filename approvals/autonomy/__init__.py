"""Loosening the gate on evidence, and tightening it again when something goes wrong."""
