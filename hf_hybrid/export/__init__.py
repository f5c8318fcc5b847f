"""Write and verify deployable exports of a model."""
