"""The search for the Duquenne-Guigues basis of implications."""
