"""What every layer needs: refusals, settings' fields, cancelling, safe writing and processes."""
