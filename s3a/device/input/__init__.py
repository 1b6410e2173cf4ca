"""Keys and events."""
