"""The style of every figure, and the heatmaps that TensorBoard and users share."""
