"""Stand-ins for the BorutaPy and BorutaShap packages: a script needs only a new import line."""

from ._boruta_py import BorutaPy
from ._boruta_shap import BorutaShap, load_data

__all__ = ["BorutaPy", "BorutaShap", "load_data"]
