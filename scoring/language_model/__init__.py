"""The school's own language model, as one more judge. It is optional, and its say has to be earned."""
