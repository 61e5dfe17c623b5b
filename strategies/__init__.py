"""The players. All here is private: a strategy of your own is a function (`docs/strategies.md`)."""
