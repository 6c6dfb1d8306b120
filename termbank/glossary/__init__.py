"""What an entry is, and every rule about it."""
