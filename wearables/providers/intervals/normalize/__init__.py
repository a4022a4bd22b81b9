"""Pure functions from Intervals.icu's records to daily values and rows."""
