import numpy as np
import pandas as pd

import fca_explore as fca


def crosses(ctx):
    """Each attribute's rows."""
    return {name: np.flatnonzero(marks).tolist() for name, marks in ctx.to_dataframe().items()}


def scaled(cells, scale=None):
    return crosses(fca.Context.from_dataframe(pd.DataFrame({"c": cells}), scale))
