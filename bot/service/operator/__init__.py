"""What an operator runs by hand: registering the App, and examining an installation."""
