"""The code that each checkpoint contains. Transformers copies these files flat, so they import only siblings."""
