"""From a series to its coming values: the same search and model, on its differences.

`reading` finds the series of a table, on the `calendar` that its times follow. `pipeline` takes the
`period`, lets `back_test` choose the `differences`, and runs each `autoregression` forward.
`lagged` gives a fit on a table's lags the same care; it must load without SciPy and pandas.
"""
