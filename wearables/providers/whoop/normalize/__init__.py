"""Pure functions from WHOOP's rows to daily values and rows."""
