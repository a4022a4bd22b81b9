"""Recorded activities, whichever source they come by: FIT, TCX and GPX, their figures, rows, streams and laps."""
