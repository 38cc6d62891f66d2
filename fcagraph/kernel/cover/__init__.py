"""The search for a few concepts that together cover all the crosses."""
