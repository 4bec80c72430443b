"""The way in from an LMS, and registering one."""
