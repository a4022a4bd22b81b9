SOURCE, COLLECTION = "files", "activities"
