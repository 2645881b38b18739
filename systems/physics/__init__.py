"""Mass, forces and contacts."""
