"""Step 5: within the files that will be shown, find the methods and the lines to look at."""
