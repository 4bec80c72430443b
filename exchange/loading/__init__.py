"""Files on disk, as the records that scoring takes. The command line uses these."""
