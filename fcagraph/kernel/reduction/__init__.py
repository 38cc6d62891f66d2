"""The search for rows and columns that follow from others."""
