"""Plain types that everything may import."""
