"""Files and pasted cells, to tables."""
