"""Garmin's replies as records, daily values and activities. Pure: no Django here."""
