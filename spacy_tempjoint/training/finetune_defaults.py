"""The defaults of `finetune`, which the command line reads without importing the training code."""

STEPS = 200
LEARN_RATE = 1e-4
REHEARSAL = 0.5
