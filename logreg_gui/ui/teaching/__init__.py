"""Going through lessons, and writing them."""
