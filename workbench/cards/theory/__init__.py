"""The cards on the search space, schemata and the Markov model."""
