"""What the cards of the Theory page share."""
