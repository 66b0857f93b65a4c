"""From a `Table` to a `Dataset`, and the recipe that treats new rows alike."""
