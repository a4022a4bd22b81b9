SOURCE = "apple_health"
NIGHTS, DAYS, BODY, WORKOUTS, EXPORTS = "nights", "days", "body", "workouts", "exports"
