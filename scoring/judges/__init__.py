"""One module for each source of evidence about a point. `features` gathers what they measure."""
