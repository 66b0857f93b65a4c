"""Reading tables, preparing them, and the built-in problems.

table = read_table("pump.csv")                    # core.data.reading.table
prepared = prepare(table, "flow")                 # core.data.preparing.preparation: .data, .recipe, .notes
matched = prepared.recipe.apply(read_table("new.csv"))     # .X, .y, .rows, .notes
"""
