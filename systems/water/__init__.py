"""Simulated water: the solver, its node, and the forces on what floats."""
