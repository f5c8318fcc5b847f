"""Explain one prediction by ablation, and a data set by layer analysis."""
