"""Gives past tickets to the agent, so that people can rate what it would have sent."""
