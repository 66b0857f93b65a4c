// Bokeh keeps the bounds of every view that a plot ever had, so after a change of page its axes
// would go on spanning the old data as well.
{
  const {prototype} = Bokeh.Models.DataRange1d, {update} = prototype
  prototype.update = function (...given) {
    for (const view of this._plot_bounds.keys()) if (!view.el.isConnected) this._plot_bounds.delete(view)
    update.apply(this, given)
  }
}
