"""From a bug report, in whatever form it arrives, to its summary, prose, stack traces and links."""
