"""Learns from a teacher's marks. It needs only stored readings, and loads no model."""
