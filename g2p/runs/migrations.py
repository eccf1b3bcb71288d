"""Reading what an earlier format stored. The files themselves are left as they are."""

import re
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from torch import Tensor

FORMAT = 2
# Format 1 had other names for the parts of a transformer's layer.
_RENAMED = {
    "own": "self_attention",
    "own_norm": "self_attention_norm",
    "cross": "cross_attention",
    "cross_norm": "cross_attention_norm",
    "feed_norm": "feed_forward_norm",
    "expand": "feed_forward.expand",
    "contract": "feed_forward.contract",
}


def upgrade_config(stored: Any) -> Any:
    """A run whose config does not name the inflected pairs was trained without them."""
    if isinstance(stored, dict) and isinstance(data := stored.get("data", {}), dict):
        return stored | {"data": {"inflected_pairs": False} | data}
    return stored


def weight_name(stored: str) -> str:
    """Today's name for a weight of any format."""
    return re.sub(r"(?<=\d\.)\w+", lambda part: _RENAMED.get(part[0], part[0]), stored)


def upgrade_squares(squares: "Tensor", stored_format: int) -> None:
    """Format 1 stored Adagrad's sums of squares without their starting value."""
    if stored_format == 1:
        squares += 2
