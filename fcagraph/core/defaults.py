"""Default values that the help shows. They live here so that it need not import their users."""

MIN_CONFIDENCE = 0.8
LEAF_DECAY, BRANCH_DECAY = 0.75, 0.85
