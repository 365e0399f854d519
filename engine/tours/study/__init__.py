"""The paper's comparison of strategies."""
