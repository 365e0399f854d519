"""Reading, checking, replaying and grounding PDDL."""
