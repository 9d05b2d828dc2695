"""Times every feature through the command line and through LSP, beside semble, tantivy and bare parsing."""
