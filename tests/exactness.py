"""Any change that a teacher can make to how a point is judged."""

from decimal import Decimal

from hypothesis import strategies as st

from scoring.records import Exactness, Kind

_tolerances = st.builds(
    lambda n, places: Decimal(n).scaleb(-places), st.integers(0, 999_999), st.integers(-30, 30)
)
_options = {"kind": st.sampled_from([None, *Kind]), "needs_unit": st.booleans(), "needs_form": st.booleans()}
rules = st.builds(Exactness, **_options) | st.builds(
    Exactness, tolerance=_tolerances, is_percent=st.booleans(), **_options
)
