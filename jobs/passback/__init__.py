"""Passing grades back to the LMS.

A student's posts carry strictly increasing times, so the LMS refuses one that arrives late. Where comments
pile up, as in Canvas, the same one is never sent twice running.
"""
