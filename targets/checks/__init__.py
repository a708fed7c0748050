"""The steps of targets/check."""
