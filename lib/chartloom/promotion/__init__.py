"""Whether a newly trained model may replace the current one, and the replacing."""
