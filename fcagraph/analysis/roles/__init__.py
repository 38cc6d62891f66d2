"""Roles: mining the fewest, keeping their names, and holding the grants against them."""
