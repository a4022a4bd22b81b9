"""PNG charts. Importing these modules loads matplotlib, so do it only when drawing."""
