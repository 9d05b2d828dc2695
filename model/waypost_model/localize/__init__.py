"""From a bug report to ranked files. `pipeline.py` runs the folders in this order:

query, retrieve, signals, rerank, locate, explain.
"""
