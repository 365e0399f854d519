"""What a design review looks at: diagrams of the graph and the plan, and the report."""
