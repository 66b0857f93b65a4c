"""Each page is a list of cards. `catalogue.py` names them."""
