"""Numbers and their units, which vectors blur: to an encoder, 1.5 V is much like 15 mV."""

from scoring.exact.quantities.finding import parts_in
from scoring.exact.quantities.quantity import Quantity

__all__ = ["Quantity", "parts_in"]
