SOURCE = "apple_health"
NIGHTS, DAYS, RESTING_HR, WEIGHT, VO2_MAX = "nights", "days", "resting_hr", "weight", "vo2_max"
WORKOUTS, EXPORTS = "workouts", "exports"
