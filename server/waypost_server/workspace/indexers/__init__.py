"""The jobs that maintain an index. Each says which events concern it, and none marks another as due."""
