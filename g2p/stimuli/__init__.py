"""The words that a model is tested on: nonce frames, their baselines, and users' own."""
