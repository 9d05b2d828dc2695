"""Source text to declarations, literals and Javadoc."""
