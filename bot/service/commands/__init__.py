"""What each command does. A handler takes an Order, and returns its answer in Markdown."""
