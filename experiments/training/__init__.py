"""When and how players are trained."""
