"""Users' names, cut to fit an axis."""


def shortened(name: str, most: int = 12) -> str:
    """The end is kept, since that is where lags and levels differ."""
    return name if len(name) <= most else f"{name[: most - 5]}…{name[-4:]}"
