"""Hovy et al. 2012: links from events and fluents to times, by features and tree kernels."""
