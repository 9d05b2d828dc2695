"""What a request answers, as the JSON that the command line and the language server share."""
