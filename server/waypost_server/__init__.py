"""Everything that touches a user or an editor."""
