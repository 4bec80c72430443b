"""The sources of evidence about a point, behind the interface in `judge`."""
