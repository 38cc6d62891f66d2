"""Files and frames to a plain `Record`, and a context back to files. See docs/files.md."""
