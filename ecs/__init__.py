"""The world, schedule, nodes, signals and snapshots. Nothing here touches graphics."""
