"""Frozen copies of a project's gold. Other features read them through `reading`."""
