"""The learners that the transformer is compared with, and those that build on it."""
