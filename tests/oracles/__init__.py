"""Every stage against references that share no code with isolume: see docs/accuracy.md."""
