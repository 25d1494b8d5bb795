"""Training data and experiments for the kernel linker of Hovy et al. 2012."""
