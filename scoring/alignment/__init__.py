"""Vecalign-asym, which finds each point's passage and evidence, and what can be measured from it."""
