import os

# These tests need a real Moodle, so they are collected only where one is named.
collect_ignore_glob = [] if os.environ.get("MARKALIGN_TEST_MOODLE") else ["test_*.py"]
