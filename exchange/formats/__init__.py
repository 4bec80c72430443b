"""Bytes to text, trees and tables, within the limits. Nothing here knows what a file means."""
