"""What a window can show, and the loop that shows it."""
