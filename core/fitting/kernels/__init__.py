"""Compiled passes over a network whose weights are refined together."""
