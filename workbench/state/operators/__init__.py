"""What the cards of the Operators page share."""
