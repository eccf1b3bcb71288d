"""What users hold in Python: the model, the study, and one word's attention."""
