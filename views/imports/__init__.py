"""The Files tab: bringing answers in."""
