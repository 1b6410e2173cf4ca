"""What keywords cost beyond their fixed price: by their arguments, and by the machine's state."""
