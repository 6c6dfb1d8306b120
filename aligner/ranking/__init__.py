"""From signals to a calibrated confidence, and learning from decisions."""
