"""Which libraries a project uses, found by reading its build files and never by running them."""
