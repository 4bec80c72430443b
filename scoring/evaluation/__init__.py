"""How well a method agrees with human marks, beside how well the humans agree with each other."""
