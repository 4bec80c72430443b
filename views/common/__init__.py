"""What every page uses: access, the request's context, errors, limits, form fields and filters."""
