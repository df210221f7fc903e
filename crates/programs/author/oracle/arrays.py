"""The types that an oracle is given."""

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[np.float64]
Dataset = dict[str, Array]
