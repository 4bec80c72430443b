"""Measurements of the product. Each runs as `python -m benchmarks.NAME`."""
