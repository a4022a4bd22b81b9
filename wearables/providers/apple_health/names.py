SOURCE = "apple_health"
NIGHTS, DAYS, WEIGHT, VO2_MAX = "nights", "days", "weight", "vo2_max"
WORKOUTS, EXPORTS = "workouts", "exports"
