"""Running networks on stimuli, and the statistics of what they do."""
