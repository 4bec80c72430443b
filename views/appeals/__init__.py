"""The staff pages for appeals."""
