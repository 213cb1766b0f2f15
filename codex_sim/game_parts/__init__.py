"""What the built-in games share beyond the kit. Users are promised none of it."""
