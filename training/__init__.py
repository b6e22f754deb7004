"""Training, fine-tuning and exporting the built-in network. See docs/network.md."""
