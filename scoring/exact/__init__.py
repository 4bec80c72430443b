"""Terms, quantities, expressions and code, which are right or wrong however alike they look."""
