"""Story lines through a dated collection."""
