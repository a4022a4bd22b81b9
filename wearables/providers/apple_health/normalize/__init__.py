"""Pure functions from Oura's records to daily values and rows."""
