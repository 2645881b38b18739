"""Dear ImGui in the engine's window, and the widgets that the docks share."""
