"""What every part of the server stands on: settings, the database, secrets and logs."""
