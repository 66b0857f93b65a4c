"""What every layer needs: refusals, settings' fields, cancelling and safe writing."""
