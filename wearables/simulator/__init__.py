"""Stand-ins for the providers' APIs, and synthetic athletes to fill them. For the demo and the tests."""
