"""The two halves of attenuation: measuring coupling, and removing an attribute."""
