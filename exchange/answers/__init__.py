"""Answers from exports: a table and a layout give students, questions and answers."""
